/* What search/module.cmake provides. This comes first. */
#pragma once
#include "bindings/runtime/standalone.h"

#if defined(__OPTIMIZE__) && !defined(__clang__)
#pragma GCC optimize("no-tree-slp-vectorize")
#endif
