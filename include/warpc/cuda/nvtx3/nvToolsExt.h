/* Marks and ranges for NVIDIA's profilers. Each call does what it does when no such tool is
 * attached: nothing. */
#ifndef WARPC_NVTX_H
#define WARPC_NVTX_H

#include <stddef.h>
#include <stdint.h>

#define NVTX_VERSION 3
#define NVTX_NO_PUSH_POP_TRACKING (-2)
#define NVTX_EVENT_ATTRIB_STRUCT_SIZE ((uint16_t)sizeof(nvtxEventAttributes_t))

typedef uint64_t nvtxRangeId_t;
typedef struct nvtxDomainRegistration_st *nvtxDomainHandle_t;
typedef struct nvtxStringRegistration_st *nvtxStringHandle_t;

typedef enum nvtxColorType_t { NVTX_COLOR_UNKNOWN, NVTX_COLOR_ARGB } nvtxColorType_t;

typedef enum nvtxMessageType_t {
    NVTX_MESSAGE_UNKNOWN,
    NVTX_MESSAGE_TYPE_ASCII,
    NVTX_MESSAGE_TYPE_UNICODE,
    NVTX_MESSAGE_TYPE_REGISTERED
} nvtxMessageType_t;

typedef enum nvtxPayloadType_t {
    NVTX_PAYLOAD_UNKNOWN,
    NVTX_PAYLOAD_TYPE_UNSIGNED_INT64,
    NVTX_PAYLOAD_TYPE_INT64,
    NVTX_PAYLOAD_TYPE_DOUBLE,
    NVTX_PAYLOAD_TYPE_UNSIGNED_INT32,
    NVTX_PAYLOAD_TYPE_INT32,
    NVTX_PAYLOAD_TYPE_FLOAT
} nvtxPayloadType_t;

typedef union nvtxMessageValue_t {
    const char *ascii;
    const wchar_t *unicode;
    nvtxStringHandle_t registered;
} nvtxMessageValue_t;

typedef struct nvtxEventAttributes_v2 {
    uint16_t version, size;
    uint32_t category;
    int32_t colorType;
    uint32_t color;
    int32_t payloadType, reserved0;
    union {
        uint64_t ullValue;
        int64_t llValue;
        double dValue;
        uint32_t uiValue;
        int32_t iValue;
        float fValue;
    } payload;
    int32_t messageType;
    nvtxMessageValue_t message;
} nvtxEventAttributes_t;

#define WARPC_UNREAD_ __attribute__((unused))
#define WARPC_MARK_(name, ...)               \
    static __inline__ void name(__VA_ARGS__) \
    {                                        \
    }
#define WARPC_ANSWER_(Type, answer, name, ...) \
    static __inline__ Type name(__VA_ARGS__)   \
    {                                          \
        return answer;                         \
    }
#define WARPC_TEXT_ WARPC_UNREAD_ const char *text
#define WARPC_WIDE_TEXT_ WARPC_UNREAD_ const wchar_t *text
#define WARPC_EVENT_ WARPC_UNREAD_ const nvtxEventAttributes_t *event
#define WARPC_DOMAIN_ WARPC_UNREAD_ nvtxDomainHandle_t domain

#define WARPC_RANGES_(prefix, suffix, ...)                                   \
    WARPC_MARK_(prefix##Mark##suffix, __VA_ARGS__)                           \
    WARPC_ANSWER_(nvtxRangeId_t, 0, prefix##RangeStart##suffix, __VA_ARGS__) \
    WARPC_ANSWER_(int, NVTX_NO_PUSH_POP_TRACKING, prefix##RangePush##suffix, __VA_ARGS__)
#define WARPC_NAMES_(suffix, text)                                                              \
    WARPC_MARK_(nvtxNameCategory##suffix, WARPC_UNREAD_ uint32_t category, text)                \
    WARPC_MARK_(nvtxNameOsThread##suffix, WARPC_UNREAD_ uint32_t thread, text)                  \
    WARPC_MARK_(nvtxDomainNameCategory##suffix, WARPC_DOMAIN_, WARPC_UNREAD_ uint32_t category, \
                text)                                                                           \
    WARPC_ANSWER_(nvtxDomainHandle_t, 0, nvtxDomainCreate##suffix, text)                        \
    WARPC_ANSWER_(nvtxStringHandle_t, 0, nvtxDomainRegisterString##suffix, WARPC_DOMAIN_, text)

WARPC_RANGES_(nvtx, A, WARPC_TEXT_)
WARPC_RANGES_(nvtx, W, WARPC_WIDE_TEXT_)
WARPC_RANGES_(nvtx, Ex, WARPC_EVENT_)
WARPC_RANGES_(nvtxDomain, Ex, WARPC_DOMAIN_, WARPC_EVENT_)
WARPC_NAMES_(A, WARPC_TEXT_)
WARPC_NAMES_(W, WARPC_WIDE_TEXT_)
WARPC_ANSWER_(int, NVTX_NO_PUSH_POP_TRACKING, nvtxRangePop, void)
WARPC_ANSWER_(int, NVTX_NO_PUSH_POP_TRACKING, nvtxDomainRangePop, WARPC_DOMAIN_)
WARPC_MARK_(nvtxRangeEnd, WARPC_UNREAD_ nvtxRangeId_t range)
WARPC_MARK_(nvtxDomainRangeEnd, WARPC_DOMAIN_, WARPC_UNREAD_ nvtxRangeId_t range)
WARPC_MARK_(nvtxDomainDestroy, WARPC_DOMAIN_)
WARPC_MARK_(nvtxInitialize, WARPC_UNREAD_ const void *reserved)

#define nvtxMark nvtxMarkA
#define nvtxRangeStart nvtxRangeStartA
#define nvtxRangePush nvtxRangePushA
#define nvtxNameCategory nvtxNameCategoryA
#define nvtxNameOsThread nvtxNameOsThreadA
#define nvtxDomainCreate nvtxDomainCreateA
#define nvtxDomainRegisterString nvtxDomainRegisterStringA

#endif
