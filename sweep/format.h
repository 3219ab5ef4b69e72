/* The name and version of a sweep's result.json; docs/tune.md lists its keys. */
#pragma once

#define FF_SWEEP_FORMAT "flipforge-sweep"
enum { FF_SWEEP_VERSION = 1 };
