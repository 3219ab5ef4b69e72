/* An evaluator's parameters as named arrays: what the weights file stores. */
#pragma once
#include "base/hdf5/hdf5.h"
#include "eval/weights.h"

typedef struct {
    const char *name;
    ff_h5_type type;
    ff_h5_shape shape;
    void *data;
    /* Bytes from one step of the first index to the next, where the structure in memory has room
     * for a wider network; 0 if the array is in one piece. */
    size_t stride;
} ff_parameter;

enum { FF_MAX_PARAMETERS = 7 };

/* The coefficients if there are any, else the tables, or the network's arrays. Returns how many. */
int ff_weights_parameters(const ff_weights *weights, ff_parameter out[FF_MAX_PARAMETERS]);

size_t ff_parameter_count(const ff_parameter *parameter);
size_t ff_parameter_bytes(const ff_parameter *parameter);
/* Element `index`, in row-major order, of an array of integers. */
int32_t ff_parameter_at(const ff_parameter *parameter, size_t index);
/* Copy to and from an array in one piece. */
void ff_parameter_get(const ff_parameter *parameter, void *dense);
void ff_parameter_set(const ff_parameter *parameter, const void *dense);

/* "plain", or the engine's name. */
const char *ff_scoring_name(ff_scoring scoring);
FF_CHECKED ff_error *ff_scoring_parse(const char *name, ff_scoring *scoring);
