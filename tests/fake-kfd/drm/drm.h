/* linux/kfd_ioctl.h includes libdrm's header, and needs only this much of it. */
#include <linux/types.h>
