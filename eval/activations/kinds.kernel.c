#include "eval/activations/kind.h"

#define FF_ACTIVATION(name) extern FF_ACTIVATION_KIND(name);
#include "eval/activations/kinds.def"
#undef FF_ACTIVATION

#define FF_ACTIVATION(name) &FF_KERNEL(ff_activation_##name),
const ff_activation_kinds FF_KERNEL(ff_activations) = {{
#include "eval/activations/kinds.def"
}};
#undef FF_ACTIVATION
