/* An author's search, as ffengine.h describes it, in the shape of ours. */
#pragma once
#include "engine/any_search.h"
#include "ffengine.h"

/* `program` must have a search, and outlive the result. Its weights may be set later. */
ff_any_search ff_own_search(ffengine_program *program);
