#include "eval/features/kind.h"

#define FF_KIND(name) extern FF_FEATURE_KIND(name);
#include "eval/features/kinds.def"
#undef FF_KIND

#define FF_KIND(name) &FF_KERNEL(ff_kind_##name),
const ff_feature_kinds FF_KERNEL(ff_kinds) = {{
#include "eval/features/kinds.def"
}};
