"""Prints digests of an FFT and of a sparse product."""

import hashlib

import cupy
import cupyx.scipy.sparse
import numpy

signal = cupy.asarray(numpy.random.default_rng(1).integers(-9, 9, (64, 64)).astype("float32"))
sparse = cupyx.scipy.sparse.csr_matrix(signal * (signal > 5))
for result in cupy.fft.fft2(signal), sparse @ signal[0]:
    print(hashlib.sha256(result.get().tobytes()).hexdigest())
