/* A second opinion on the labels of a user's file. */
#pragma once
#include "datasets/reading.h"

/* The shipped evaluator's static score. It is opened at the first call, and stays open. */
ff_judge ff_shipped_judge;
