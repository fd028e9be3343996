"""Whether text reads like a language, from its characters alone. Quick, and with no word list."""

import functools
import re
from collections import Counter
from itertools import pairwise

from pdflake.engine.page.fonts.nonwords import COMMON_PAIRS, UNDECODED, nonsense

# What some printer drivers write for the ligatures ti, tt, tti and ft, as in "informaƟon".
FALSE_LIGATURES = "ƟƩƫŌ"
HAN = re.compile("[\u3400-\u9fff]")
# The commonest Chinese characters, in general and in business prose: about two fifths of such text.
COMMON_HAN = frozenset(
    "的一是不了在人有我他这个们中来上大为和国地到以说时要就出会可也对生能而子那得于着下自之年过发后作里用道行所然家种事"
    "成方多经么去法学如都同现当没动面起看定天分还进好小部其些主理心本前开但因只从实日者意无力它与长把机十民第公此已工使"
    "情明性知全三又关点正业外将两高间由问很最重并物应向体政相利二等产或新制加月合内数司资金股额期计项务款收管元市度及报"
)
# Everyday and business words. A few pairs in a hundred are one of these in real text, and next to none in a cipher.
COMMON_HAN_WORDS = frozenset(
    re.findall(
        r"\w\w",
        "我们 他们 一个 没有 可以 这个 什么 自己 因为 所以 但是 如果 已经 以及 或者 其他 其中 以上 以下 是否 "
        "不是 就是 对于 中国 国家 社会 经济 发展 工作 问题 进行 通过 主要 重要 相关 有关 情况 方面 方法 方式 "
        "时间 要求 根据 按照 规定 使用 研究 分析 技术 系统 信息 数据 结果 影响 提高 建设 服务 生产 产品 市场 "
        "企业 行业 业务 经营 管理 项目 单位 人员 组织 公司 有限 股份 股东 董事 报告 年度 本期 上期 期末 期初 "
        "金额 余额 合计 资产 负债 收入 成本 费用 利润 现金 投资 财务 会计 适用 说明 合同 价值 风险 增加 减少 "
        "变动 人民 万元 目录 名称 日期 地址 内容 部分 基本 包括 具有 存在 需要 关系",
    )
)
HAN_WORD_SHARE = 0.01  # of pairs
MIN_HAN_PAIRS = 12
SAMPLE = 800  # characters; more does not change the answer
# A shorter Chinese text, such as a heading or a name, may have none of the commonest characters.
LONG_HAN = 150
NATURAL_SHARE = 0.33  # of pairs; sound text has about twice this, and a cipher half
LUCK = 0.9  # times the root of the number of pairs: how many more a short cipher may have by chance
MIN_PAIRS = 4
MIN_DISTINCT = 4  # fewer characters than this are bullets, leaders or brackets
RARE_HAN_SHARE = 0.4  # real text has under a tenth outside the everyday sets, and chance gives two thirds
NUMBER_MARKS = frozenset(".,%-/:")
BREAKS = re.compile("[\\s\u3000-\u303f\uff01-\uff20•·…_]+|\\.{2,}|-{2,}")


def looks_garbled(text: str) -> bool:
    """Whether `text` is unlike English, Russian, Chinese and numbers.

    A reason to look closer, and no proof: codes, formulas and other languages may be unlike them too.
    """
    sample = _sample(text)
    if len(set(sample) - {" "}) < MIN_DISTINCT:
        return _rare_han(sample)
    if len(UNDECODED.findall(sample)) > NATURAL_SHARE * len(sample.replace(" ", "")):
        return True
    natural, pairs = _count_pairs(sample)
    return _rare_han(sample) or (pairs >= MIN_PAIRS and natural < NATURAL_SHARE * pairs + LUCK * pairs**0.5)


def is_suspect(text: str) -> bool:
    """Whether plain text in any mix of fonts, such as a page's, may hide words that a repair would bring out."""
    return nonsense(text) >= 1 or looks_garbled(text)


def lacks_han_words(text: str) -> bool:
    """Whether `text` has Chinese characters, however common, but hardly a common word. Poems and lists of names do."""
    pairs = [one + two for one, two in pairwise(HAN.findall(_sample(text)))]
    return len(pairs) >= MIN_HAN_PAIRS and sum(pair in COMMON_HAN_WORDS for pair in pairs) < HAN_WORD_SHARE * len(pairs)


def naturalness(text: str) -> float:
    """The share of neighbouring characters that are common neighbours in real text, from 0 to 1."""
    natural, pairs = _count_pairs(_sample(text))
    return natural / pairs if pairs else 0.0


@functools.cache
def is_everyday_han(char: str) -> bool:
    """Whether a national standard (of China, Taiwan or Japan) has `char` in its first level."""
    for codec, first, last in (("gb2312", 0xB0, 0xD7), ("big5", 0xA4, 0xC6), ("euc_jp", 0xB0, 0xCF)):
        if (code := char.encode(codec, "ignore")) and first <= code[0] <= last:
            return True
    return False


def _sample(text: str) -> str:
    """Stretches from all through the text, with a space for whatever parts words."""
    if len(text) > SAMPLE:
        text = " ".join([text[start : start + SAMPLE // 10] for start in range(0, len(text), len(text) // 10 + 1)])
    return BREAKS.sub(" ", text)


def _rare_han(sample: str) -> bool:
    han = set(HAN.findall(sample))
    return len(han) > 1 and sum(not is_everyday_han(char) for char in han) > RARE_HAN_SHARE * len(han)


def _count_pairs(sample: str) -> tuple[int, int]:
    long_han = len(HAN.findall(sample)) >= LONG_HAN
    natural = pairs = 0
    for (one, two), count in Counter(pairwise(sample)).items():
        if one == " " or two == " ":
            continue
        pairs += count
        if one >= "\u3040" or two >= "\u3040":
            if one <= "9" or two <= "9" or "\u3040" <= one <= "\u30ff" or "\u3040" <= two <= "\u30ff":
                natural += count  # beside a number, or Japanese kana
            elif long_han:
                natural += count * (one in COMMON_HAN or two in COMMON_HAN)
            else:
                natural += count * (is_everyday_han(one) and is_everyday_han(two))
        elif one.isdecimal():
            natural += count * (two.isdecimal() or two in NUMBER_MARKS or two == ")")
        elif two.isdecimal():
            natural += count * (one in NUMBER_MARKS or one == "(")
        elif not (one.islower() and two.isupper()):
            natural += count * ((one + two).lower() in COMMON_PAIRS)
    return natural, pairs
