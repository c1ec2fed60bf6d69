#include "pig-lite/formats/find_separators.h"

#include <bit>

// Highway compiles this file once for each instruction set that is left.
#define HWY_WANT_AVX3_DL
#define HWY_DISABLED_TARGETS (HWY_SSSE3 | HWY_SSE4 | HWY_AVX3 | HWY_SVE | HWY_SVE2 | HWY_SVE_256 | HWY_SVE2_128)
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "pig-lite/formats/find_separators.cc"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace sengi::pig::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

// One bit for each of 64 bytes.
struct Masks {
  uint64_t delimiters = 0;
  uint64_t line_feeds = 0;
  uint64_t returns = 0;
  uint64_t non_ascii = 0;
};

HWY_INLINE Masks Classify(const char* block, char delimiter) {
  const hn::CappedTag<int8_t, 64> tag;
  Masks masks;
  for (size_t offset = 0; offset < 64; offset += hn::Lanes(tag)) {
    const auto bytes = hn::LoadU(tag, reinterpret_cast<const int8_t*>(block + offset));
    uint64_t bits[4] = {};
    hn::StoreMaskBits(tag, hn::Eq(bytes, hn::Set(tag, static_cast<int8_t>(delimiter))),
                      reinterpret_cast<uint8_t*>(&bits[0]));
    hn::StoreMaskBits(tag, hn::Eq(bytes, hn::Set(tag, '\n')), reinterpret_cast<uint8_t*>(&bits[1]));
    hn::StoreMaskBits(tag, hn::Eq(bytes, hn::Set(tag, '\r')), reinterpret_cast<uint8_t*>(&bits[2]));
    hn::StoreMaskBits(tag, hn::Lt(bytes, hn::Zero(tag)), reinterpret_cast<uint8_t*>(&bits[3]));
    masks.delimiters |= bits[0] << offset;
    masks.line_feeds |= bits[1] << offset;
    masks.returns |= bits[2] << offset;
    masks.non_ascii |= bits[3] << offset;
  }
  return masks;
}

#if HWY_TARGET == HWY_AVX3_DL
// Writes the place of each bit that is set, and up to 16 more.
HWY_INLINE void WriteAllPlaces(uint64_t bits, uint32_t start, uint32_t* places) {
  const hn::Full512<uint8_t> bytes;
  const hn::Full512<uint32_t> words;
  const hn::Rebind<uint8_t, decltype(words)> few_bytes;
  HWY_ALIGN uint8_t offsets[64];
  hn::Store(hn::Compress(hn::Iota(bytes, 0), hn::LoadMaskBits(bytes, reinterpret_cast<const uint8_t*>(&bits))), bytes,
            offsets);
  int first = 0;
  do {
    hn::StoreU(hn::Add(hn::PromoteTo(words, hn::Load(few_bytes, offsets + first)), hn::Set(words, start)), words,
               places + first);
    first += 16;
  } while (first < std::popcount(bits));
}
#else
// Writes several places whether or not there are so many, which is cheaper than a branch for each.
template <int kCount>
HWY_INLINE void WritePlaces(uint64_t& bits, uint32_t start, uint32_t* places) {
#pragma unroll
  for (int i = 0; i < kCount; ++i) {
    uint32_t place = start + std::countr_zero(bits);
    asm("" : "+r"(place));  // Keeps the compiler from packing these into a vector, which is slower.
    places[i] = place;
    bits &= bits - 1;
  }
}

HWY_INLINE void WriteAllPlaces(uint64_t bits, uint32_t start, uint32_t* places) {
  WritePlaces<10>(bits, start, places);
  for (places += 10; bits != 0; places += 6) WritePlaces<6>(bits, start, places);
}
#endif

static Separators FindSeparators(std::string_view text, char delimiter, uint32_t* places) {
  size_t count = 0;
  size_t line_ends = 0;
  uint64_t returns = 0;
  uint64_t non_ascii = 0;
  uint64_t follows_return = 0;
  for (uint32_t start = 0; start < text.size(); start += 64) {
    const Masks masks = Classify(text.data() + start, delimiter);
    const uint64_t in_text = text.size() - start >= 64 ? ~uint64_t{0} : (uint64_t{1} << (text.size() - start)) - 1;
    const uint64_t ends = (masks.returns | (masks.line_feeds & ~((masks.returns << 1) | follows_return))) & in_text;
    follows_return = masks.returns >> 63;
    returns |= masks.returns & in_text;
    non_ascii |= masks.non_ascii & in_text;
    line_ends += std::popcount(ends);

    const uint64_t bits = ends | (masks.delimiters & ~masks.line_feeds & in_text);
    WriteAllPlaces(bits, start, places + count);
    count += std::popcount(bits);
  }
  return {count, line_ends, returns != 0, non_ascii == 0};
}

}  // namespace sengi::pig::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace sengi::pig {

// Highway's own dispatch lives in a shared library that calibrates a timer for milliseconds as it loads.
Separators FindSeparators(std::string_view text, char delimiter, uint32_t* places) {
#if HWY_ARCH_X86_64
  if (__builtin_cpu_supports("avx512vbmi2") && __builtin_cpu_supports("avx512bitalg")) {
    return N_AVX3_DL::FindSeparators(text, delimiter, places);
  }
  if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2")) {
    return N_AVX2::FindSeparators(text, delimiter, places);
  }
#endif
  return HWY_STATIC_DISPATCH(FindSeparators)(text, delimiter, places);
}

}  // namespace sengi::pig
#endif
