/* The engine, for NBoard, GTP and `flipforge match`. Try --help.
 *
 *     cc -O2 *.c -lm -pthread -o engine
 */
#include "ffengine.h"

int main(int argc, char **argv) {
    return ffengine_main(argc, argv, NULL);
}
