/* Finds the optional parts of NVIDIA's toolkit. CUDA_HOME, else CUDA_PATH, decides alone if it is
 * set. Without either, the toolkit is that of the ptxas on PATH, else /usr/local/cuda. */
#ifndef WC_SUPPORT_CUDA_TOOLKIT_H
#define WC_SUPPORT_CUDA_TOOLKIT_H

/* Each returns a path that the caller frees with g_free(), or NULL if the file is absent. */
char *wc_find_ptxas(void);
char *wc_find_libdevice(void);

#endif
