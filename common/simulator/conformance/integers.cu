// The intrinsics for integers, and for the bytes and shorts of a word.
#include "probe.cuh"

__global__ void bits() {
  ONE(int, __clz(a));
  ONE(int, __ffs(a));
  ONE(int, __popc(a));
  ONE(int, __brev(a));
  ONE(Long, __clzll(a));
  ONE(Long, __ffsll(a));
  ONE(Long, __popcll(a));
  ONE(Long, __brevll(a));
  TWO(unsigned, __funnelshift_l(a, 5, b));
  TWO(unsigned, __funnelshift_lc(a, 5, b));
  TWO(unsigned, __funnelshift_r(a, 5, b));
  TWO(unsigned, __funnelshift_rc(a, 5, b));
  ONE(unsigned, __byte_perm(0x80ff017f, 0x8899aabb, a));
  TWO(int, __fns(a, 1, b % 3));
}

__global__ void arithmetic() {
  TWO(int, __mul24(a, b));
  TWO(unsigned, __umul24(a, b));
  TWO(int, __mulhi(a, b));
  TWO(unsigned, __umulhi(a, b));
  TWO(Long, __mul64hi(a, b));
  TWO(Ulong, __umul64hi(a, b));
  TWO(int, __hadd(a, b));
  TWO(int, __rhadd(a, b));
  TWO(unsigned, __uhadd(a, b));
  TWO(unsigned, __urhadd(a, b));
  TWO(int, __sad(a, b, 1));
  TWO(unsigned, __usad(a, b, 1));
  TWO(int, __dp4a(a, b, 1));
  TWO(unsigned, __dp4a(a, b, 1U));
  TWO(int, __dp2a_lo(a, b, 1));
  TWO(int, __dp2a_hi(a, b, 1));
  TWO(unsigned, __dp2a_lo(a, b, 1U));
  TWO(unsigned, __dp2a_hi(a, b, 1U));
  TWO(int, min(a, unsigned(b)));
  TWO(int, max(a, b));
  TWO(unsigned, umin(a, b));
  TWO(unsigned, umax(a, b));
  TWO(Long, llmin(a, b));
  TWO(Long, llmax(a, b));
  TWO(Ulong, ullmin(a, b));
  TWO(Ulong, ullmax(a, b));
}

#define PARTS(name)                  \
  TWO(unsigned, __v##name##2(a, b)); \
  TWO(unsigned, __v##name##4(a, b))
#define SIGNED_AND_NOT(name) \
  PARTS(name##s);            \
  PARTS(name##u)
#define PARTS_OF_ONE(name)        \
  ONE(unsigned, __v##name##2(a)); \
  ONE(unsigned, __v##name##4(a))

__global__ void parts() {
  PARTS(add);
  PARTS(sub);
  PARTS(addss);
  PARTS(addus);
  PARTS(subss);
  PARTS(subus);
  PARTS(haddu);
  PARTS(seteq);
  PARTS(setne);
  PARTS(cmpeq);
  PARTS(cmpne);
  SIGNED_AND_NOT(avg);
  SIGNED_AND_NOT(absdiff);
  SIGNED_AND_NOT(min);
  SIGNED_AND_NOT(max);
  SIGNED_AND_NOT(sad);
  SIGNED_AND_NOT(setlt);
  SIGNED_AND_NOT(setle);
  SIGNED_AND_NOT(setgt);
  SIGNED_AND_NOT(setge);
  SIGNED_AND_NOT(cmplt);
  SIGNED_AND_NOT(cmple);
  SIGNED_AND_NOT(cmpgt);
  SIGNED_AND_NOT(cmpge);
  PARTS_OF_ONE(abs);
  PARTS_OF_ONE(absss);
  PARTS_OF_ONE(neg);
  PARTS_OF_ONE(negss);
}

int main() { return run_probes(1, bits, arithmetic, parts); }
