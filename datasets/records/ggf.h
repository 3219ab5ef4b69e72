/* Include core/ggf.h instead. */
#pragma once
#include "core/ggf.h"
