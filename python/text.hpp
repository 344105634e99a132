#pragma once

#include <nanobind/nanobind.h>

#include <string_view>

namespace clproof {

/// Text from a user's file. Bytes that are not UTF-8 become escapes, so that two names stay two.
inline nanobind::str python_text(std::string_view bytes) {
  PyObject* text = PyUnicode_DecodeUTF8(bytes.data(), std::ssize(bytes), "backslashreplace");
  if (text == nullptr) throw nanobind::python_error();
  return nanobind::steal<nanobind::str>(text);
}

}  // namespace clproof
