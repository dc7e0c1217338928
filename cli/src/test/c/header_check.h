// Describes the real headers' functions in the terms that the Java bindings declare them in.
#pragma once
#include <cstddef>
#include <cstdio>
#include <string>
#include <type_traits>

// An integer or a pointer is passed by its size alone; floats and structs are passed otherwise.
template <class Type> std::string shape() {
  if constexpr (std::is_void_v<Type>) {
    return "void";
  } else {
    return (std::is_class_v<Type>            ? "struct"
            : std::is_floating_point_v<Type> ? "float"
                                             : "word") +
           std::to_string(sizeof(Type));
  }
}

template <class Function> struct Signature;

template <class Result, class... Arguments> struct Signature<Result(Arguments...)> {
  static std::string text() { return (shape<Result>() + ... + (" " + shape<Arguments>())); }
};

// A name that a header turns into another is not the symbol that C programs call.
#define EXPANDED(name) #name
#define FUNCTION(name)                                                                             \
  std::printf("%s: %s\n", EXPANDED(name), Signature<decltype(name)>::text().c_str())
#define CONSTANT(...) std::printf("%s = %lld\n", #__VA_ARGS__, static_cast<long long>(__VA_ARGS__))
