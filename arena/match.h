/* Matches between players. */
#pragma once
