/* Linking joins the texts of PTX inputs. What it gives as a cubin is that text, checked. */
#include "dropin/cuda/modules/module.h"

#include "bundle/bundle.h"

struct wc_cu_link {
    struct wc_object object;
    struct wc_jit_options options; /* the caller keeps the values, and we own the names */
    struct wc_list inputs;
    char *output;
};

static void release(void *object)
{
    struct wc_cu_link *link = object;
    WC_EACH_ITEM(char, input, link->inputs)
        free(input);
    wc_list_clear(&link->inputs);
    free(link->options.names);
    free(link->output);
}

CUresult wc_cu_link_create_v2(unsigned count, CUjit_option *names, void **values,
                              CUlinkState *handle)
{
    CU_CURRENT(context);
    CU_REQUIRE(handle);
    CU_TRY(wc_check_jit_options(&(struct wc_jit_options){count, names, values, NULL}));
    struct wc_cu_link *link = WC_NEW(link, NULL, release);
    link->options =
        (struct wc_jit_options){count, wc_duplicate(names, count * sizeof *names), values, NULL};
    return CU_GIVE(handle, link->object.handle);
}
WC_SAME_AS(wc_cu_link_create, wc_cu_link_create_v2);

/* They outlive the link, which may go while the compiler runs. The caller frees their names. */
static struct wc_jit_options options_of(const struct wc_cu_link *link, const char *source_name)
{
    struct wc_jit_options options = link->options;
    options.names = wc_duplicate(options.names, options.count * sizeof *options.names);
    options.source_name = source_name;
    return options;
}

/* Takes `text`, which a step with this result has made, as an input or as the output. */
static CUresult keep_text(CUresult result, CUlinkState handle, char *text, bool is_output)
{
    struct wc_cu_link *link = wc_object_find(handle, WC_KIND_link);
    if (result || !link || link->output)
        free(text);
    else if (is_output)
        link->output = text;
    else
        wc_list_add(&link->inputs, text);
    return result || link ? result : CUDA_ERROR_INVALID_HANDLE;
}

CUresult wc_cu_link_add_data_v2(CUlinkState handle, CUjitInputType type, void *data,
                                size_t size_bytes, const char *name, unsigned count,
                                CUjit_option *names, void **values)
{
    CU_FIND(link, link, handle);
    CU_REQUIRE(data && size_bytes && type < CU_JIT_NUM_INPUT_TYPES && !link->output);
    CU_TRY(wc_check_jit_options(&(struct wc_jit_options){count, names, values, NULL}));
    /* What we gave as a cubin may come back as one. */
    if (type != CU_JIT_INPUT_PTX && !wc_looks_like_ptx(data, size_bytes)) {
        wc_say("cannot link %s: only PTX can be linked", name ? name : "an input");
        return CUDA_ERROR_NO_BINARY_FOR_GPU;
    }
    char *text = memcpy(wc_new(size_bytes + 1), data, size_bytes);
    const struct wc_jit_options options = options_of(link, name);
    const CUresult result = wc_ptx_check_input(text, &options);
    free(options.names);
    return keep_text(result, handle, text, false);
}
WC_SAME_AS(wc_cu_link_add_data, wc_cu_link_add_data_v2);

CUresult wc_cu_link_add_file_v2(CUlinkState handle, CUjitInputType type, const char *path,
                                unsigned count, CUjit_option *names, void **values)
{
    void *text;
    size_t size_bytes;
    CU_TRY(wc_read_image(path, &text, &size_bytes));
    CUresult result =
        wc_cu_link_add_data_v2(handle, type, text, size_bytes, path, count, names, values);
    free(text);
    return result;
}
WC_SAME_AS(wc_cu_link_add_file, wc_cu_link_add_file_v2);

static CUresult make_output(const struct wc_cu_link *link, char **output)
{
    size_t size_bytes = 0;
    WC_EACH_ITEM(char, input, link->inputs)
        size_bytes += strlen(input) + 1;
    char *texts = wc_new(size_bytes + 1), *end = texts;
    WC_EACH_ITEM(char, input, link->inputs)
        end = stpcpy(end, input) + 1;
    const struct wc_jit_options options = options_of(link, NULL);
    struct wc_ptx *ptx;
    CUresult result = wc_ptx_link(texts, size_bytes, &options, output);
    if (!result)
        result = wc_ptx_open(*output, &options, &ptx);
    if (!result)
        wc_ptx_release(ptx);
    free(options.names);
    free(texts);
    return result == CUDA_ERROR_INVALID_PTX ? CUDA_ERROR_INVALID_SOURCE : result;
}

CUresult wc_cu_link_complete(CUlinkState handle, void **image, size_t *size_bytes)
{
    CU_FIND(link, link, handle);
    CU_REQUIRE(image);
    if (!link->output) {
        char *output = NULL;
        const CUresult result = make_output(link, &output);
        CU_TRY(keep_text(result, handle, output, true));
    }
    CU_FIND(link, linked, handle);
    CU_OFFER(size_bytes, strlen(linked->output) + 1);
    return CU_GIVE(image, linked->output);
}

CUresult wc_cu_link_destroy(CUlinkState handle)
{
    CU_FIND(link, link, handle);
    wc_object_destroy(link);
    return CUDA_SUCCESS;
}
