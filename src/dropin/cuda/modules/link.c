/* Linking joins the texts of PTX inputs. What it gives as a cubin is that text, checked. */
#include "dropin/cuda/modules/module.h"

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

static bool is_ptx(const char *data, size_t size_bytes)
{
    static const char directive[] = ".address_size";
    return memmem(data, strnlen(data, size_bytes), directive, strlen(directive));
}

CUresult wc_cu_link_add_data_v2(CUlinkState handle, CUjitInputType type, void *data,
                                size_t size_bytes, const char *name, unsigned count,
                                CUjit_option *names, void **values)
{
    CU_FIND(link, link, handle);
    CU_REQUIRE(data && size_bytes && type < CU_JIT_NUM_INPUT_TYPES && !link->output);
    CU_TRY(wc_check_jit_options(&(struct wc_jit_options){count, names, values, NULL}));
    /* What we gave as a cubin may come back as one. */
    if (type != CU_JIT_INPUT_PTX && !is_ptx(data, size_bytes)) {
        wc_say("cannot link %s: only PTX can be linked", name ? name : "an input");
        return CUDA_ERROR_NO_BINARY_FOR_GPU;
    }
    char *text = memcpy(wc_new(size_bytes + 1), data, size_bytes);
    struct wc_jit_options named = link->options;
    named.source_name = name;
    CUresult result = wc_ptx_check_input(text, &named);
    if (result)
        free(text);
    else
        wc_list_add(&link->inputs, text);
    return result;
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

CUresult wc_cu_link_complete(CUlinkState handle, void **image, size_t *size_bytes)
{
    CU_FIND(link, link, handle);
    CU_REQUIRE(image);
    if (!link->output)
        link->output = wc_link_texts(&link->inputs);
    struct wc_ptx *ptx;
    const CUresult result = wc_ptx_open(link->output, &link->options, &ptx);
    CU_TRY(result == CUDA_ERROR_INVALID_PTX ? CUDA_ERROR_INVALID_SOURCE : result);
    wc_ptx_release(ptx);
    CU_OFFER(size_bytes, strlen(link->output) + 1);
    return CU_GIVE(image, link->output);
}

CUresult wc_cu_link_destroy(CUlinkState handle)
{
    CU_FIND(link, link, handle);
    wc_object_destroy(link);
    return CUDA_SUCCESS;
}
