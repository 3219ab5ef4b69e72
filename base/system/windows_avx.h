/* On Windows, GCC keeps AVX values on a stack that it aligns to only 16 bytes, yet moves them with
 * instructions that fault unless the address suits their size (its bug 54412). These assembler
 * macros turn each such instruction into its twin for any address, which is as fast. They serve
 * the whole file that includes them, whatever its -march. */
#pragma once

#if defined(_WIN64) && defined(__x86_64__) && !defined(__clang__)
#define FF_ASSEMBLE_AS(aligned, unaligned)                                                         \
    __asm__(".macro " #aligned " operands:vararg\n" #unaligned " \\operands\n.endm")
FF_ASSEMBLE_AS(vmovaps, vmovups);
FF_ASSEMBLE_AS(vmovapd, vmovupd);
FF_ASSEMBLE_AS(vmovdqa, vmovdqu);
FF_ASSEMBLE_AS(vmovdqa32, vmovdqu32);
FF_ASSEMBLE_AS(vmovdqa64, vmovdqu64);

/* For the same cause, GCC 12 itself crashes on AVX values that it does not optimise at all. */
#if defined(__AVX__) && !defined(__OPTIMIZE__)
#pragma GCC optimize("O1")
#endif
#endif
