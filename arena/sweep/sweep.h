#pragma once
#define FF_SWEEP_FORMAT "flipforge-sweep"
enum { FF_SWEEP_VERSION = 1 };
