/* Opening books: growing them, and their files. */
#pragma once
