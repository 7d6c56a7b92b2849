/* The runtime API's error codes. Their enum, their names and their descriptions come from here. */
#ifndef WARPC_CUDART_ERRORS_H
#define WARPC_CUDART_ERRORS_H

/* clang-format off */
#define WARPC_CUDA_ERRORS_(X)                                                                      \
    X(cudaSuccess,                               0, "no error")                                    \
    X(cudaErrorInvalidValue,                     1, "invalid argument")                            \
    X(cudaErrorMemoryAllocation,                 2, "out of memory")                               \
    X(cudaErrorInitializationError,              3, "the runtime could not start")                 \
    X(cudaErrorCudartUnloading,                  4, "the runtime is shutting down")                \
    X(cudaErrorProfilerDisabled,                 5, "the profiler is disabled")                    \
    X(cudaErrorProfilerNotInitialized,           6, "the profiler is not initialised")             \
    X(cudaErrorProfilerAlreadyStarted,           7, "the profiler has already started")            \
    X(cudaErrorProfilerAlreadyStopped,           8, "the profiler has already stopped")            \
    X(cudaErrorInvalidConfiguration,             9, "invalid grid or block for a launch")          \
    X(cudaErrorInvalidPitchValue,               12, "invalid pitch")                               \
    X(cudaErrorInvalidSymbol,                   13, "not a device variable")                       \
    X(cudaErrorInvalidHostPointer,              16, "invalid host pointer")                        \
    X(cudaErrorInvalidDevicePointer,            17, "invalid device pointer")                      \
    X(cudaErrorInvalidTexture,                  18, "invalid texture")                             \
    X(cudaErrorInvalidTextureBinding,           19, "the texture is not bound")                    \
    X(cudaErrorInvalidChannelDescriptor,        20, "invalid channel format")                      \
    X(cudaErrorInvalidMemcpyDirection,          21, "invalid direction of a copy")                 \
    X(cudaErrorAddressOfConstant,               22, "the address of a constant was taken")         \
    X(cudaErrorTextureFetchFailed,              23, "a texture fetch failed")                      \
    X(cudaErrorTextureNotBound,                 24, "a texture was used while unbound")            \
    X(cudaErrorSynchronizationError,            25, "invalid use of a barrier")                    \
    X(cudaErrorInvalidFilterSetting,            26, "invalid filter for a texture")                \
    X(cudaErrorInvalidNormSetting,              27, "invalid read mode for a texture")             \
    X(cudaErrorMixedDeviceExecution,            28, "emulated and real execution were mixed")      \
    X(cudaErrorNotYetImplemented,               31, "not implemented")                             \
    X(cudaErrorMemoryValueTooLarge,             32, "an address is too large")                     \
    X(cudaErrorStubLibrary,                     34, "the driver is a stub")                        \
    X(cudaErrorInsufficientDriver,              35, "the driver is too old")                       \
    X(cudaErrorCallRequiresNewerDriver,         36, "the call needs a newer driver")               \
    X(cudaErrorInvalidSurface,                  37, "invalid surface")                             \
    X(cudaErrorDuplicateVariableName,           43, "two variables have one name")                 \
    X(cudaErrorDuplicateTextureName,            44, "two textures have one name")                  \
    X(cudaErrorDuplicateSurfaceName,            45, "two surfaces have one name")                  \
    X(cudaErrorDevicesUnavailable,              46, "the devices are busy")                        \
    X(cudaErrorIncompatibleDriverContext,       49, "the current context is unusable")             \
    X(cudaErrorMissingConfiguration,            52, "a kernel was called without <<<>>>")          \
    X(cudaErrorPriorLaunchFailure,              53, "an earlier launch failed")                    \
    X(cudaErrorLaunchMaxDepthExceeded,          65, "launches are nested too deeply")              \
    X(cudaErrorLaunchFileScopedTex,             66, "a nested launch uses a file's texture")       \
    X(cudaErrorLaunchFileScopedSurf,            67, "a nested launch uses a file's surface")       \
    X(cudaErrorSyncDepthExceeded,               68, "a wait is nested too deeply")                 \
    X(cudaErrorLaunchPendingCountExceeded,      69, "too many nested launches are pending")        \
    X(cudaErrorInvalidDeviceFunction,           98, "not a kernel")                                \
    X(cudaErrorNoDevice,                       100, "there is no usable device")                   \
    X(cudaErrorInvalidDevice,                  101, "there is no device of that number")           \
    X(cudaErrorDeviceNotLicensed,              102, "the device has no licence")                   \
    X(cudaErrorStartupFailure,                 127, "the runtime failed while starting")           \
    X(cudaErrorInvalidKernelImage,             200, "the device code is corrupt")                  \
    X(cudaErrorDeviceUninitialized,            201, "there is no valid context")                   \
    X(cudaErrorMapBufferObjectFailed,          205, "a buffer could not be mapped")                \
    X(cudaErrorUnmapBufferObjectFailed,        206, "a buffer could not be unmapped")              \
    X(cudaErrorArrayIsMapped,                  207, "the array is still mapped")                   \
    X(cudaErrorAlreadyMapped,                  208, "already mapped")                              \
    X(cudaErrorNoKernelImageForDevice,         209, "the kernel was not built for this device")    \
    X(cudaErrorAlreadyAcquired,                210, "already acquired")                            \
    X(cudaErrorNotMapped,                      211, "not mapped")                                  \
    X(cudaErrorNotMappedAsArray,               212, "not mapped as an array")                      \
    X(cudaErrorNotMappedAsPointer,             213, "not mapped as a pointer")                     \
    X(cudaErrorECCUncorrectable,               214, "the device's memory is faulty")               \
    X(cudaErrorUnsupportedLimit,               215, "the device has no such limit")                \
    X(cudaErrorDeviceAlreadyInUse,             216, "another thread has the device")               \
    X(cudaErrorPeerAccessUnsupported,          217, "the devices cannot be peers")                 \
    X(cudaErrorInvalidPtx,                     218, "the PTX does not compile")                    \
    X(cudaErrorInvalidGraphicsContext,         219, "invalid graphics context")                    \
    X(cudaErrorNvlinkUncorrectable,            220, "the link between devices is faulty")          \
    X(cudaErrorJitCompilerNotFound,            221, "the driver has no PTX compiler")              \
    X(cudaErrorUnsupportedPtxVersion,          222, "the PTX is too new for the driver")           \
    X(cudaErrorJitCompilationDisabled,         223, "compiling PTX is turned off")                 \
    X(cudaErrorInvalidSource,                  300, "invalid source of a kernel")                  \
    X(cudaErrorFileNotFound,                   301, "no such file")                                \
    X(cudaErrorSharedObjectSymbolNotFound,     302, "a library lacks a symbol")                    \
    X(cudaErrorSharedObjectInitFailed,         303, "a library could not start")                   \
    X(cudaErrorOperatingSystem,                304, "a system call failed")                        \
    X(cudaErrorInvalidResourceHandle,          400, "invalid handle")                              \
    X(cudaErrorIllegalState,                   401, "the object's state forbids the call")         \
    X(cudaErrorSymbolNotFound,                 500, "no such name")                                \
    X(cudaErrorNotReady,                       600, "the work has not finished")                   \
    X(cudaErrorIllegalAddress,                 700, "a kernel used an invalid address")            \
    X(cudaErrorLaunchOutOfResources,           701, "the launch needs more than the device has")   \
    X(cudaErrorLaunchTimeout,                  702, "a kernel ran too long")                       \
    X(cudaErrorLaunchIncompatibleTexturing,    703, "the launch mixes ways of texturing")          \
    X(cudaErrorPeerAccessAlreadyEnabled,       704, "the devices are peers already")               \
    X(cudaErrorPeerAccessNotEnabled,           705, "the devices are not peers")                   \
    X(cudaErrorSetOnActiveProcess,             708, "the device is already in use")                \
    X(cudaErrorContextIsDestroyed,             709, "the context was destroyed")                   \
    X(cudaErrorAssert,                         710, "an assertion failed in a kernel")             \
    X(cudaErrorTooManyPeers,                   711, "too many peers")                              \
    X(cudaErrorHostMemoryAlreadyRegistered,    712, "the memory is registered already")            \
    X(cudaErrorHostMemoryNotRegistered,        713, "the memory is not registered")                \
    X(cudaErrorHardwareStackError,             714, "a kernel's stack overflowed")                 \
    X(cudaErrorIllegalInstruction,             715, "a kernel ran an invalid instruction")         \
    X(cudaErrorMisalignedAddress,              716, "a kernel used a misaligned address")          \
    X(cudaErrorInvalidAddressSpace,            717, "a kernel used the wrong address space")       \
    X(cudaErrorInvalidPc,                      718, "a kernel jumped to an invalid address")       \
    X(cudaErrorLaunchFailure,                  719, "a kernel failed")                             \
    X(cudaErrorCooperativeLaunchTooLarge,      720, "the blocks cannot all run at once")           \
    X(cudaErrorNotPermitted,                   800, "not permitted")                               \
    X(cudaErrorNotSupported,                   801, "not supported")                               \
    X(cudaErrorSystemNotReady,                 802, "the system is not ready")                     \
    X(cudaErrorSystemDriverMismatch,           803, "the driver's parts differ in version")        \
    X(cudaErrorCompatNotSupportedOnDevice,     804, "the device needs a newer driver")             \
    X(cudaErrorStreamCaptureUnsupported,       900, "a capture forbids the call")                  \
    X(cudaErrorStreamCaptureInvalidated,       901, "an earlier error spoilt the capture")         \
    X(cudaErrorStreamCaptureMerge,             902, "the call would merge two captures")           \
    X(cudaErrorStreamCaptureUnmatched,         903, "the capture began in another stream")         \
    X(cudaErrorStreamCaptureUnjoined,          904, "a stream has not rejoined the capture")       \
    X(cudaErrorStreamCaptureIsolation,         905, "a capture cannot wait for other work")        \
    X(cudaErrorStreamCaptureImplicit,          906, "the legacy stream would wait for a capture")  \
    X(cudaErrorCapturedEvent,                  907, "the event was recorded in a capture")         \
    X(cudaErrorStreamCaptureWrongThread,       908, "the capture began in another thread")         \
    X(cudaErrorTimeout,                        909, "the wait took too long")                      \
    X(cudaErrorGraphExecUpdateFailure,         910, "the graphs differ too much for an update")    \
    X(cudaErrorInvalidClusterSize,             912, "invalid size of a cluster")                   \
    X(cudaErrorUnknown,                        999, "unknown error")                               \
    X(cudaErrorApiFailureBase,               10000, "the driver failed")
/* clang-format on */

#endif
