"""The suites, in the order in which they run. A new one is a module and a row here."""

from . import check, compile_time, cpu, cuda, dropin, gpu, mutants, startup, trace

SUITES = {
    suite.name: suite
    for suite in (
        gpu.SUITE,
        cpu.SUITE,
        cuda.SUITE,
        compile_time.SUITE,
        startup.SUITE,
        trace.SUITE,
        check.SUITE,
        mutants.SUITE,
        dropin.SUITE,
    )
}
