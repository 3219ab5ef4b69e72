#pragma once
#include "base/system/quota.h"
