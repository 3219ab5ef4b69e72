/* A model's features as part of an ONNX graph. N is the batch. */
#pragma once
#include "exchange/exports/onnx_graph.h"

/* The entries of all lookups, [N, lookups], from the two sides' discs, each [N, 64]. */
FF_CHECKED ff_error *ff_onnx_entries(const ff_feature_set *set, ff_onnx_value mover,
                                     ff_onnx_value opponent, ff_onnx_value *entries);
