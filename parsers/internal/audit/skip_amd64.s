#include "go_asm.h"
#include "textflag.h"

DATA signs<>+0(SB)/1, $'"'
DATA signs<>+1(SB)/1, $'\\'
DATA signs<>+2(SB)/1, $'{'
DATA signs<>+3(SB)/1, $'}'
DATA signs<>+4(SB)/1, $0x20 // the bit that turns [ and ] into { and }
GLOBL signs<>(SB), RODATA|NOPTR, $8

#define DEPTH R8
#define QUOTED R9
#define ESCAPED R10
#define EVEN R11
#define HIDDEN R12
#define OPENS R13
#define CLOSES DX

// MARK sets a bit for each byte of the block, in Y0 and Y1, that equals the sign.
#define MARK(sign, bits) \
	VPCMPEQB  Y0, sign, Y2; \
	VPCMPEQB  Y1, sign, Y3; \
	VPMOVMSKB Y2, bits;     \
	VPMOVMSKB Y3, BX;       \
	SHLQ      $32, BX;      \
	ORQ       BX, bits

// func skipBlocks(text []byte, state *nesting) int
TEXT ·skipBlocks(SB), NOSPLIT, $0-40
	MOVQ         text_base+0(FP), SI
	MOVQ         text_len+8(FP), DI
	ADDQ         SI, DI
	MOVQ         state+24(FP), AX
	MOVQ         nesting_depth(AX), DEPTH
	MOVQ         nesting_quoted(AX), QUOTED
	MOVQ         nesting_escaped(AX), ESCAPED
	MOVQ         $0x5555555555555555, EVEN
	VPBROADCASTB signs<>+0(SB), Y4
	VPBROADCASTB signs<>+1(SB), Y5
	VPBROADCASTB signs<>+2(SB), Y6
	VPBROADCASTB signs<>+3(SB), Y7
	VPBROADCASTB signs<>+4(SB), Y8
	VPCMPEQB     X9, X9, X9

block:
	CMPQ    SI, DI
	JAE     exhausted
	VMOVDQU (SI), Y0
	VMOVDQU 32(SI), Y1

	// In a run of backslashes, every other byte after the first is escaped. An addition carries through
	// the runs that start at an odd place, and so tells them from those that start at an even one.
	MARK(Y5, AX)
	ANDNQ AX, ESCAPED, AX
	LEAQ  (ESCAPED)(AX*2), HIDDEN // the bytes after a backslash
	ANDNQ AX, HIDDEN, CX
	ANDNQ CX, EVEN, CX            // the starts at odd places
	XORL  ESCAPED, ESCAPED
	ADDQ  AX, CX
	SETCS ESCAPED
	ADDQ  CX, CX
	XORQ  EVEN, CX
	ANDQ  CX, HIDDEN

	// A byte is within a string if the quotes up to it are odd in number. Carry-less multiplication by all ones counts that.
	MARK(Y4, AX)
	ANDNQ      AX, HIDDEN, AX
	VMOVQ      AX, X2
	VPCLMULQDQ $0, X9, X2, X2
	VMOVQ      X2, AX
	XORQ       AX, QUOTED
	ORQ        QUOTED, HIDDEN
	SARQ       $63, QUOTED

	VPOR  Y8, Y0, Y0
	VPOR  Y8, Y1, Y1
	MARK(Y6, OPENS)
	MARK(Y7, CLOSES)
	ANDNQ OPENS, HIDDEN, OPENS
	ANDNQ CLOSES, HIDDEN, CLOSES

	// Only a block with enough closing brackets can hold the end. Those that are the next bracket after an
	// opening one do not count: an addition carries from each opening one to there.
	MOVQ    OPENS, AX
	ORQ     CLOSES, AX
	NOTQ    AX
	LEAQ    (AX)(OPENS*2), AX
	ANDNQ   CLOSES, AX, AX
	POPCNTQ AX, AX
	CMPQ    AX, DEPTH
	JGE     bracket
	POPCNTQ CLOSES, CX
	SUBQ    CX, DEPTH

passed:
	POPCNTQ OPENS, CX
	ADDQ    CX, DEPTH
	ADDQ    $64, SI
	JMP     block

bracket:
	TESTQ   CLOSES, CLOSES
	JZ      passed
	BLSMSKQ CLOSES, AX
	ANDQ    OPENS, AX
	POPCNTQ AX, AX     // the opening brackets before it
	DECQ    DEPTH
	ADDQ    DEPTH, AX
	JZ      found
	BLSRQ   CLOSES, CLOSES
	JMP     bracket

found:
	TZCNTQ CLOSES, AX
	LEAQ   1(SI)(AX*1), AX
	SUBQ   text_base+0(FP), AX
	MOVQ   AX, ret+32(FP)
	VZEROUPPER
	RET

exhausted:
	MOVQ state+24(FP), AX
	MOVQ DEPTH, nesting_depth(AX)
	MOVQ QUOTED, nesting_quoted(AX)
	MOVQ ESCAPED, nesting_escaped(AX)
	MOVQ $const_incomplete, ret+32(FP)
	VZEROUPPER
	RET
