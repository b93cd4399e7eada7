// The logging and checking macros of the vendor's operators. Errors go to standard error, to be shown with a refusal.
// Lower levels are off, as they are on a device by default, so their arguments are not evaluated.
#pragma once

#include "asc_sim/host/tensors.h"

#define DLOG_DEBUG 0
#define DLOG_INFO 1
#define DLOG_WARN 2
#define DLOG_ERROR 3

constexpr int32_t OP_MODULE_ID = 63, OP = OP_MODULE_ID;
inline int32_t CheckLogLevel(int32_t /*module*/, int32_t level) { return level == DLOG_ERROR; }

namespace asc_sim::host {

__attribute__((format(printf, 3, 4))) inline void log_format(const char* file, int line, const char* format, ...) {
    va_list arguments;
    va_start(arguments, format);
    std::fprintf(stderr, "%s:%d: ", file, line);
    std::vfprintf(stderr, format, arguments);
    std::fputc('\n', stderr);
    va_end(arguments);
}

template <class... Parts>
void log_parts(const char* file, int line, const Parts&... parts) {
    std::ostringstream text;
    (text << ... << parts);
    log_format(file, line, "%s", text.str().c_str());
}

}  // namespace asc_sim::host

namespace Ops::Base {

inline std::string ToString(ge::DataType type) { return ge::name_of(type); }
inline std::string ToString(ge::Format format) { return ge::GetFormatName(format); }

inline std::string ToString(const gert::Shape& shape) {
    std::string text;
    for (size_t axis = 0; axis < shape.GetDimNum(); ++axis) {
        text += (axis ? ", " : "") + std::to_string(shape[axis]);
    }
    return "[" + text + "]";
}

inline std::string ToString(const std::vector<const gert::Shape*>& shapes) {
    std::string text;
    for (const gert::Shape* shape : shapes) {
        text += (text.empty() ? "" : ", ") + ToString(*shape);
    }
    return "[" + text + "]";
}

inline const char* GetSafeStr(const char* text) { return text; }
inline const char* GetSafeStr(const std::string& text) { return text.c_str(); }
inline std::string GetOpInfo(const std::string& name) { return name; }

template <class Context, class = decltype(std::declval<Context>().GetNodeType())>
std::string GetOpInfo(const Context* context) {
    return context ? context->GetNodeType() : "nil";
}

}  // namespace Ops::Base

#define likely(condition) (condition)
#define unlikely(condition) (condition)

#define OP_LOGD(...) ((void)0)
#define OP_LOGI(...) ((void)0)
#define OP_LOGW(...) ((void)0)
#define OP_LOGE(op, ...) ::asc_sim::host::log_format(__FILE__, __LINE__, __VA_ARGS__)
#define D_OP_LOGD OP_LOGD
#define D_OP_LOGI OP_LOGI
#define D_OP_LOGW OP_LOGW
#define D_OP_LOGE OP_LOGE
#define OP_LOGE_WITHOUT_REPORT OP_LOGE

// A report repeats an error that has been logged.
#define REPORT_INNER_ERR_MSG(...) ((void)0)
#define REPORT_PREDEFINED_ERR_MSG(...) ((void)0)

#define OP_CHECK_IF(has_failed, log, leave) \
    do {                                    \
        if (has_failed) {                   \
            log;                            \
            leave;                          \
        }                                   \
    } while (false)

#define OP_CHECK_NULL_WITH_CONTEXT(context, pointer) \
    OP_CHECK_IF((pointer) == nullptr, OP_LOGE(context, "%s is null", #pointer), return ge::GRAPH_FAILED)

#define ASC_SIM_LOG(...) ::asc_sim::host::log_parts(__FILE__, __LINE__, __VA_ARGS__)
#define ASC_SIM_LOG_WHY(what, name, given, why) ASC_SIM_LOG("invalid " what " of ", name, ", ", given, ": ", why)
#define ASC_SIM_LOG_WRONG(what, name, given, right) \
    ASC_SIM_LOG("invalid " what " of ", name, ", ", given, ": expected ", right)

#define OP_LOGE_WITH_INVALID_INPUT_SHAPE(op, ...) ASC_SIM_LOG_WRONG("shape", __VA_ARGS__)
#define OP_LOGE_WITH_INVALID_ATTR(op, ...) ASC_SIM_LOG_WRONG("value", __VA_ARGS__)
#define OP_LOGE_WITH_INVALID_ATTR_SIZE(op, ...) ASC_SIM_LOG_WRONG("length", __VA_ARGS__)
#define OP_LOGE_WITH_INVALID_INPUT(op, name) ASC_SIM_LOG("the input ", name, " is missing")
#define OP_LOGE_WITH_INVALID_INPUT_SHAPESIZE(op, ...) ASC_SIM_LOG_WRONG("size", __VA_ARGS__)
#define OP_LOGE_WITH_INVALID_INPUT_FORMAT(op, ...) ASC_SIM_LOG_WRONG("format", __VA_ARGS__)
#define OP_LOGE_WITH_INVALID_INPUT_DTYPE(op, ...) ASC_SIM_LOG_WRONG("type", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_SHAPE(op, ...) ASC_SIM_LOG_WRONG("shape", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_SHAPE_WITH_REASON(op, ...) ASC_SIM_LOG_WHY("shape", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_SHAPES_WITH_REASON(op, ...) ASC_SIM_LOG_WHY("shapes", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_SHAPEDIM(op, ...) ASC_SIM_LOG_WRONG("rank", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_SHAPEDIM_WITH_REASON(op, ...) ASC_SIM_LOG_WHY("rank", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_SHAPEDIMS_WITH_REASON(op, ...) ASC_SIM_LOG_WHY("ranks", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_SHAPESIZE(op, ...) ASC_SIM_LOG_WRONG("size", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_SHAPESIZE_WITH_REASON(op, ...) ASC_SIM_LOG_WHY("size", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_SHAPESIZES_WITH_REASON(op, ...) ASC_SIM_LOG_WHY("sizes", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_FORMAT(op, ...) ASC_SIM_LOG_WRONG("format", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_FORMAT_WITH_REASON(op, ...) ASC_SIM_LOG_WHY("format", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_FORMATS_WITH_REASON(op, ...) ASC_SIM_LOG_WHY("formats", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_DTYPE(op, ...) ASC_SIM_LOG_WRONG("type", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_DTYPE_WITH_REASON(op, ...) ASC_SIM_LOG_WHY("type", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_DTYPES_WITH_REASON(op, ...) ASC_SIM_LOG_WHY("types", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_TENSORNUM(op, ...) ASC_SIM_LOG_WRONG("number of tensors", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_TENSORNUMS_WITH_REASON(op, ...) ASC_SIM_LOG_WHY("numbers of tensors", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_VALUE(op, ...) ASC_SIM_LOG_WRONG("value", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_LISTSIZE(op, ...) ASC_SIM_LOG_WRONG("length", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_VALUE_WITH_REASON(op, ...) ASC_SIM_LOG_WHY("value", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_VALUES_WITH_REASON(op, ...) ASC_SIM_LOG_WHY("values", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_STRIDE(op, ...) ASC_SIM_LOG_WRONG("stride", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_ARGUMENT_WITH_REASON(op, name, why) ASC_SIM_LOG("invalid ", name, ": ", why)
#define OP_LOGE_FOR_INVALID_LISTSIZE_WITH_REASON(op, ...) ASC_SIM_LOG_WHY("length", __VA_ARGS__)
