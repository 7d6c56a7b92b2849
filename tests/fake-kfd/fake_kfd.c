/* A stand-in for /dev/kfd, preloaded by ./run, on which the real HIP runtime starts, loads code
 * objects and accepts launches. It completes each packet without running it, so no kernel executes
 * and no memory is copied.
 * lint-flags: -Itests/fake-kfd */
#include <dirent.h>
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <linux/kfd_ioctl.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

#define REAL(function) ((__typeof__(&function))dlsym(RTLD_NEXT, #function))

enum { GPU_ID = 1234, MAX_QUEUES = 128, MAX_EVENTS = 4095, PAGE_BYTES = 4096 };

/* The HSA specification's packets and signals, with AMD's own barrier on a value. */
enum packet_type { VENDOR, INVALID, DISPATCH, BARRIER_AND };
enum { VENDOR_BARRIER_ON_VALUE = 2 };
enum condition { EQUAL, NOT_EQUAL, LESS, NOT_LESS };

struct signal {
    int64_t kind;
    _Atomic int64_t value;
    uint64_t mailbox, event, start_ns, end_ns;
};

struct packet {
    _Atomic uint8_t type;
    uint8_t flags, vendor_type, reserved[5];
    union {
        struct signal *dependencies[5];
        struct {
            struct signal *signal;
            int64_t value, mask;
            uint32_t condition;
        } awaited;
    };
    uint64_t unused;
    struct signal *completion;
};

static struct queue {
    struct packet *ring;
    uint32_t size;
    _Atomic uint64_t *read, *written;
    bool is_live;
} queues[MAX_QUEUES];
static uint32_t queue_count;
static pthread_mutex_t queues_lock = PTHREAD_MUTEX_INITIALIZER;

static int kfd = -1, render_node = -1;

__attribute__((constructor)) static void spare_children(void)
{
    unsetenv("LD_PRELOAD");
}

/* Files */

static const char *redirect(const char *path, char buffer[static PATH_MAX])
{
    static const char topology[] = "/sys/devices/virtual/kfd/kfd/topology";
    if (strncmp(path, topology, strlen(topology)) != 0)
        return path;
    snprintf(buffer, PATH_MAX, "%s%s", getenv("FAKE_KFD_TOPOLOGY"), path + strlen(topology));
    return buffer;
}

FILE *fopen(const char *path, const char *mode)
{
    char buffer[PATH_MAX];
    return REAL(fopen)(redirect(path, buffer), mode);
}

DIR *opendir(const char *path)
{
    char buffer[PATH_MAX];
    return REAL(opendir)(redirect(path, buffer));
}

int open(const char *path, int flags, ...)
{
    va_list arguments;
    va_start(arguments, flags);
    mode_t mode = va_arg(arguments, mode_t);
    va_end(arguments);
    if (strcmp(path, "/dev/kfd") == 0)
        return kfd = memfd_create("kfd", MFD_CLOEXEC);
    if (strcmp(path, "/dev/dri/renderD128") == 0)
        return render_node = memfd_create("render", MFD_CLOEXEC);
    return (int)syscall(SYS_openat, AT_FDCWD, path, flags, mode);
}

void *mmap(void *address, size_t bytes, int protection, int flags, int file, off_t offset)
{
    if (file >= 0 && (file == kfd || file == render_node))
        return (void *)syscall(SYS_mmap, address, bytes, PROT_READ | PROT_WRITE,
                               (flags & MAP_FIXED) | MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE,
                               -1, 0L);
    return (void *)syscall(SYS_mmap, address, bytes, protection, flags, file, offset);
}

/* libdrm */

int drmOpenRender(int minor)
{
    (void)minor;
    return -1;
}

int amdgpu_device_initialize(int file, uint32_t *major, uint32_t *minor, void **device)
{
    (void)file;
    *major = 3;
    *minor = 57;
    *device = &render_node;
    return 0;
}

int amdgpu_device_deinitialize(void *device)
{
    (void)device;
    return 0;
}

int amdgpu_device_get_fd(void *device)
{
    (void)device;
    return render_node = dup(render_node);
}

int amdgpu_query_gpu_info(void *device, void *info)
{
    (void)device;
    memset(info, 0, 64);
    return 0;
}

/* The command processor */

static uint64_t now_ns(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec;
}

static bool holds(enum condition condition, int64_t value, int64_t wanted)
{
    if (condition == EQUAL || condition == NOT_EQUAL)
        return (value == wanted) == (condition == EQUAL);
    return (value < wanted) == (condition == LESS);
}

static bool can_complete(const struct packet *packet)
{
    switch (packet->type) {
    case INVALID:
        return false;
    case DISPATCH:
        return true;
    case BARRIER_AND:
        for (size_t i = 0; i < 5; i++)
            if (packet->dependencies[i] && packet->dependencies[i]->value)
                return false;
        return true;
    case VENDOR:
        return packet->vendor_type != VENDOR_BARRIER_ON_VALUE || !packet->awaited.signal ||
               holds(packet->awaited.condition,
                     packet->awaited.signal->value & packet->awaited.mask, packet->awaited.value);
    default:
        fprintf(stderr, "fake_kfd: unknown packet type %u\n", packet->type);
        _exit(99);
    }
}

static bool complete_one(const struct queue *queue)
{
    if (!queue->is_live || *queue->read >= *queue->written)
        return false;
    struct packet *packet = &queue->ring[*queue->read % queue->size];
    uint64_t start_ns = now_ns();
    if (!can_complete(packet))
        return false;
    struct signal *completion = packet->completion;
    packet->flags = 0;
    packet->type = INVALID;
    ++*queue->read;
    if (completion) {
        completion->start_ns = start_ns;
        completion->end_ns = now_ns();
        completion->value--;
    }
    return true;
}

static void *process_packets(void *unused)
{
    for (;;) {
        bool was_busy = false;
        pthread_mutex_lock(&queues_lock);
        for (uint32_t i = 0; i < queue_count; i++)
            was_busy |= complete_one(&queues[i]);
        pthread_mutex_unlock(&queues_lock);
        usleep(was_busy ? 1 : 200);
    }
    return unused;
}

/* Requests. Each returns an errno value. */

static int get_version(struct kfd_ioctl_get_version_args *request)
{
    *request = (struct kfd_ioctl_get_version_args){.major_version = 1, .minor_version = 11};
    return 0;
}

static int get_apertures(struct kfd_ioctl_get_process_apertures_new_args *request)
{
    struct kfd_process_device_apertures *apertures =
        (void *)request->kfd_process_device_apertures_ptr;
    request->num_of_nodes = 1;
    if (apertures)
        *apertures = (struct kfd_process_device_apertures){
            .lds_base = 1ULL << 48,
            .lds_limit = (1ULL << 48) + UINT32_MAX,
            .scratch_base = 2ULL << 48,
            .scratch_limit = (2ULL << 48) + UINT32_MAX,
            .gpuvm_base = 0x10000,
            .gpuvm_limit = (1ULL << 47) - 1,
            .gpu_id = GPU_ID,
        };
    return 0;
}

static int get_clocks(struct kfd_ioctl_get_clock_counters_args *request)
{
    request->gpu_clock_counter = request->cpu_clock_counter = request->system_clock_counter =
        now_ns();
    request->system_clock_freq = 1000000000;
    return 0;
}

static int allocate(struct kfd_ioctl_alloc_memory_of_gpu_args *request)
{
    static _Atomic uint64_t last_handle;
    request->handle = ++last_handle;
    /* The user's memory cannot be shown at a second address. */
    if (request->flags & KFD_IOC_ALLOC_MEM_FLAGS_USERPTR)
        return request->va_addr == request->mmap_offset ? 0 : ENOMEM;
    request->mmap_offset = request->handle * PAGE_BYTES;
    if (request->va_addr)
        mprotect((void *)request->va_addr, request->size, PROT_READ | PROT_WRITE);
    return 0;
}

static int map_to_gpu(struct kfd_ioctl_map_memory_to_gpu_args *request)
{
    request->n_success = request->n_devices;
    return 0;
}

static int get_available_memory(struct kfd_ioctl_get_available_memory_args *request)
{
    request->available = 2ULL << 30;
    return 0;
}

static int set_xnack(struct kfd_ioctl_set_xnack_mode_args *request)
{
    request->xnack_enabled = request->xnack_enabled > 0;
    return 0;
}

static int create_event(struct kfd_ioctl_create_event_args *request)
{
    static atomic_uint last_event;
    request->event_id = request->event_trigger_data = request->event_slot_index =
        ++last_event % MAX_EVENTS + 1;
    request->event_page_offset = PAGE_BYTES;
    return 0;
}

/* The caller looks at its signal again, so it is enough to let time pass. */
static int wait_for_events(struct kfd_ioctl_wait_events_args *request)
{
    usleep(500);
    request->wait_result = KFD_IOC_WAIT_RESULT_COMPLETE;
    return 0;
}

static int create_queue(struct kfd_ioctl_create_queue_args *request)
{
    int error = EINVAL;
    pthread_mutex_lock(&queues_lock);
    if (request->queue_type == KFD_IOC_QUEUE_TYPE_COMPUTE_AQL && queue_count < MAX_QUEUES) {
        request->queue_id = queue_count;
        request->doorbell_offset = queue_count * sizeof(uint64_t);
        queues[queue_count++] = (struct queue){.ring = (void *)request->ring_base_address,
                                               .size = request->ring_size / sizeof(struct packet),
                                               .read = (void *)request->read_pointer_address,
                                               .written = (void *)request->write_pointer_address,
                                               .is_live = true};
        pthread_t thread;
        error = queue_count == 1 ? pthread_create(&thread, NULL, process_packets, NULL) : 0;
    }
    pthread_mutex_unlock(&queues_lock);
    return error;
}

static int destroy_queue(const struct kfd_ioctl_destroy_queue_args *request)
{
    pthread_mutex_lock(&queues_lock);
    queues[request->queue_id].is_live = false;
    pthread_mutex_unlock(&queues_lock);
    return 0;
}

#define REQUESTS(X)                             \
    X(GET_VERSION, get_version)                 \
    X(GET_PROCESS_APERTURES_NEW, get_apertures) \
    X(GET_CLOCK_COUNTERS, get_clocks)           \
    X(ALLOC_MEMORY_OF_GPU, allocate)            \
    X(MAP_MEMORY_TO_GPU, map_to_gpu)            \
    X(AVAILABLE_MEMORY, get_available_memory)   \
    X(SET_XNACK_MODE, set_xnack)                \
    X(CREATE_EVENT, create_event)               \
    X(WAIT_EVENTS, wait_for_events)             \
    X(CREATE_QUEUE, create_queue)               \
    X(DESTROY_QUEUE, destroy_queue)

/* By number alone, as the size of some requests varies with the kernel's version. */
#define SERVE(name, function)        \
    case _IOC_NR(AMDKFD_IOC_##name): \
        return function(request);

static int serve(unsigned long code, void *request)
{
    switch (_IOC_NR(code)) {
        REQUESTS(SERVE)
    default:
        return 0;
    }
}

int ioctl(int file, unsigned long code, ...)
{
    va_list arguments;
    va_start(arguments, code);
    void *request = va_arg(arguments, void *);
    va_end(arguments);
    if (file < 0 || file != kfd)
        return (int)syscall(SYS_ioctl, file, code, request);
    int error = serve(code, request);
    if (error)
        errno = error;
    return error ? -1 : 0;
}
