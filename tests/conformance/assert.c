/* A failed assert ends the launch and is reported at the next wait. A GPU may be unusable after
 * that, so it is all that this program does, in a child process. */
#include "output.h"

#include <assert.h>
#include <sys/wait.h>

WARPC_KERNEL static void insist(unsigned forbidden)
{
    const size_t id = warpc_global_id(0);
    assert(id != forbidden);
    warpc_barrier();
}

static int launch_twice(void)
{
    const warpc_config config = WARPC_CONFIG(.grid = {3}, .block = {50});
    if (warpc_launch(insist, config, 150) || warpc_sync())
        return 1;
    if (warpc_launch(insist, config, 77))
        return 2;
    if (!warpc_sync())
        return 3;
    fputs(warpc_last_error(), stderr);
    return 0;
}

TEST(a_failed_assert_is_reported_with_its_text_and_place)
{
    const struct capture capture = start_capture(STDERR_FILENO);
    const pid_t child = fork();
    if (child == 0)
        exit(launch_twice());
    int status = -1;
    waitpid(child, &status, 0);
    const char *report = end_capture(capture);
    if (status != 0 || !strstr(report, "id != forbidden") || !strstr(report, "assert.c:11"))
        fail("the child ended with status %#x and said: %s", (unsigned)status, report);
}
