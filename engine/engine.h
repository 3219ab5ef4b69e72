/* A player that speaks NBoard and GTP. */
#pragma once
