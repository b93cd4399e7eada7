// Writing the server's replies.
#pragma once

#include <cmath>
#include <cstdio>
#include <initializer_list>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

namespace asc_sim::host {

// The text of one JSON value. Python's reader also takes NaN and Infinity.
struct Json {
    std::string text = "null";

    Json() = default;
    Json(const char* characters) : Json(std::string(characters)) {}

    // Each byte becomes one character, so that Python can restore the bytes.
    Json(const std::string& bytes) : text("\"") {
        for (unsigned char byte : bytes) {
            const bool is_plain = byte >= ' ' && byte <= '~' && byte != '"' && byte != '\\';
            text += is_plain ? std::string(1, byte) : formatted("\\u%04x", byte);
        }
        text += '"';
    }

    template <class T, class = std::enable_if_t<std::is_arithmetic_v<T> || std::is_enum_v<T>>>
    Json(T number) {
        if constexpr (std::is_same_v<T, bool>) {
            text = number ? "true" : "false";
        } else if constexpr (!std::is_floating_point_v<T>) {
            text = std::to_string(number);
        } else if (std::isfinite(number)) {
            text = formatted("%.20Lg", static_cast<long double>(number));
        } else {
            text = std::isnan(number) ? "NaN" : number > 0 ? "Infinity" : "-Infinity";
        }
    }

    template <class T>
    Json(const std::vector<T>& items) : Json(array(items, [](const T& item) { return Json(item); })) {}

    template <class Items, class Convert>
    static Json array(const Items& items, Convert convert) {
        std::string inside;
        for (const auto& item : items) {
            inside += (inside.empty() ? "" : ",") + Json(convert(item)).text;
        }
        return verbatim("[" + inside + "]");
    }

    static Json object(std::initializer_list<std::pair<const char*, Json>> members) {
        std::string inside;
        for (const auto& [name, value] : members) {
            inside += (inside.empty() ? "" : ",") + Json(name).text + ":" + value.text;
        }
        return verbatim("{" + inside + "}");
    }

    static Json verbatim(std::string text) {
        Json json;
        json.text = std::move(text);
        return json;
    }

private:
    template <class T>
    static std::string formatted(const char* format, T value) {
        char text[40];
        std::snprintf(text, sizeof text, format, value);
        return text;
    }
};

}  // namespace asc_sim::host
