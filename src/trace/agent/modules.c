/* Sends the collector the module that a call is about to load. An image comes without a size, so
 * its format must give one; of a damaged image, whatever can be read is sent. */
#include "trace/agent/agent.h"
#include "trace/protocol/life.h"

#include "bundle/bundle.h"

#include <fcntl.h>
#include <string.h>

enum { PART_BYTES = WC_MAX_EVENT_BYTES / 2 };
#define MAX_MODULE_BYTES ((uint64_t)1 << 31)

/* As little-endian words. A wrapper is what nvcc and hipcc register: it points at the image. */
#define NVIDIA_FATBIN_MAGIC 0xba55ed50
#define NVIDIA_WRAPPER_MAGIC 0x466243b1
#define HIP_WRAPPER_MAGIC 0x48495046
#define COMPRESSED_BUNDLE_MAGIC 0x424f4343
#define ELF_MAGIC 0x464c457f

static uint64_t most(uint64_t a, uint64_t b)
{
    return a > b ? a : b;
}

static uint64_t elf_size(struct wc_readable *readable, uint64_t image)
{
    Elf64_Ehdr header;
    if (!wc_peek(readable, image, &header, sizeof header))
        return sizeof header;
    uint64_t size_bytes = most(header.e_shoff + (uint64_t)header.e_shnum * header.e_shentsize,
                               header.e_phoff + (uint64_t)header.e_phnum * header.e_phentsize);
    Elf64_Shdr section;
    for (uint64_t i = 0; i < header.e_shnum; i++)
        if (wc_peek(readable, image + header.e_shoff + i * header.e_shentsize, &section,
                    sizeof section) &&
            section.sh_type != SHT_NOBITS && section.sh_type < SHT_LOPROC)
            size_bytes = most(size_bytes, section.sh_offset + section.sh_size);
    Elf64_Phdr segment;
    for (uint64_t i = 0; i < header.e_phnum; i++)
        if (wc_peek(readable, image + header.e_phoff + i * header.e_phentsize, &segment,
                    sizeof segment))
            size_bytes = most(size_bytes, segment.p_offset + segment.p_filesz);
    return most(size_bytes, sizeof header);
}

static uint64_t bundle_size(struct wc_readable *readable, uint64_t image)
{
    uint64_t at = strlen(WC_BUNDLE_MAGIC), count = 0, size_bytes = 0;
    wc_peek(readable, image + at, &count, sizeof count);
    at += sizeof count;
    struct {
        uint64_t offset_bytes, size_bytes, id_bytes;
    } entry;
    count = wc_least(count, WC_BUNDLE_MAX_ENTRIES);
    for (; count && wc_peek(readable, image + at, &entry, sizeof entry); count--) {
        size_bytes = most(size_bytes, entry.offset_bytes + entry.size_bytes);
        at += sizeof entry + entry.id_bytes;
    }
    return most(size_bytes, at);
}

static uint64_t image_size(struct wc_readable *readable, uint64_t *image)
{
    unsigned char start[sizeof WC_BUNDLE_MAGIC - 1] = {0};
    wc_peek(readable, *image, start, 16);
    if (wc_load(start, 4) == NVIDIA_WRAPPER_MAGIC || wc_load(start, 4) == HIP_WRAPPER_MAGIC) {
        *image = wc_load(start + 8, 8);
        wc_peek(readable, *image, start, 16);
    }
    switch (wc_load(start, 4)) {
    case ELF_MAGIC:
        return elf_size(readable, *image);
    case NVIDIA_FATBIN_MAGIC:
        return wc_load(start + 6, 2) + wc_load(start + 8, 8);
    case COMPRESSED_BUNDLE_MAGIC:
        return wc_load(start + 8, wc_load(start + 4, 2) >= 3 ? 8 : 4);
    default:
        break;
    }
    if (wc_peek(readable, *image, start, sizeof start) &&
        !memcmp(start, WC_BUNDLE_MAGIC, sizeof start))
        return bundle_size(readable, *image);
    size_t text_bytes = wc_readable_bytes(readable, *image, MAX_MODULE_BYTES, true);
    return text_bytes ? strnlen((const char *)*image, text_bytes) : 0;
}

static void send_image(struct wc_writer *writer, uint64_t image)
{
    uint64_t size_bytes = wc_least(image_size(&writer->readable, &image), MAX_MODULE_BYTES);
    size_bytes = wc_readable_bytes(&writer->readable, image, size_bytes, false);
    for (uint64_t done = 0; done < size_bytes; done += PART_BYTES) {
        size_t part_bytes = wc_least(size_bytes - done, PART_BYTES);
        memcpy(wc_begin_event(writer, WC_EVENT_MODULE, part_bytes), (void *)(image + done),
               part_bytes);
        wc_commit_event(writer, wc_ticks(wc_session->uses_tsc));
    }
}

/* With pread(), which takes nothing out of a pipe. */
static void send_file(struct wc_writer *writer, uint64_t path)
{
    long fd = syscall(SYS_openat, AT_FDCWD, path, O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY);
    if (fd < 0)
        return;
    for (uint64_t done = 0; done < MAX_MODULE_BYTES;) {
        unsigned char *part = wc_begin_event(writer, WC_EVENT_MODULE, PART_BYTES);
        long part_bytes = syscall(SYS_pread64, fd, part, (size_t)PART_BYTES, done);
        if (part_bytes <= 0)
            break;
        wc_begin_event(writer, WC_EVENT_MODULE,
                       (size_t)part_bytes); /* the same, at its true size */
        wc_commit_event(writer, wc_ticks(wc_session->uses_tsc));
        done += (uint64_t)part_bytes;
    }
    syscall(SYS_close, fd);
}

void wc_send_module(struct wc_writer *writer, const struct wc_thunk_slot *slot,
                    const struct wc_frame *frame)
{
    uint64_t path = wc_role_value(slot, frame, WC_ROLE_MODULE_PATH);
    if (path)
        send_file(writer, path);
    else
        send_image(writer, wc_role_value(slot, frame, WC_ROLE_MODULE_IMAGE));
}
