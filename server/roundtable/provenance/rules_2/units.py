"""Reads what a figure is a figure of, from the words and signs around it.

Every list here is closed, and a figure beside an unknown word is bare. So a gap in a list lets a
wrong claim through to the checker, and does not reject a faithful one.
"""

import re

from roundtable.provenance.rules_2.lexicon import LETTER, WORD, Lexicon, forms

Kinds = frozenset[str]
"""All that a figure may be, such as `percent`, `money:EUR` or `time:week`. Empty if it is bare."""

BARE: Kinds = frozenset()
COUNT: Kinds = frozenset({"count"})
PERCENT: Kinds = frozenset({"percent"})


def _kinds(dimension: str, names: str) -> Kinds:
    return frozenset(f"{dimension}:{name}" for name in names.split())


DAY, MONTH, YEAR = (_kinds("time", name) for name in ("day", "month", "year"))

_DOLLARS = "USD CAD AUD NZD SGD HKD TWD"
_PESOS = "MXN ARS CLP COP"
_CODES = (
    f"{_DOLLARS} {_PESOS} EUR GBP CHF JPY CNY KRW INR PKR RUB BRL SEK NOK DKK CZK PLN HUF UAH "
    "AED SAR QAR EGP KWD ILS ZAR NGN THB IDR VND"
)
_SIGNS = {
    **{code: code.lower() for code in _CODES.split()},
    f"{_DOLLARS} {_PESOS}": "$",
    "JPY CNY": "¥",
    "INR PKR": "rs ₨",
    "SEK NOK DKK": "kr",
}
_MORE_SIGNS = {"EUR": "€", "GBP": "£", "INR": "₹", "KRW": "₩", "RUB": "₽", "CNY": "rmb 人民币"}
_CURRENCY_WORDS = {
    _DOLLARS: "dollar/s/i/o bucks dólar/es доллар* долл ドル 달러 دولار* ڈالر/ز डॉलर",
    "USD": "美元 美金 米ドル",
    "HKD 元": "港元 港币",
    "EUR": "euro/s евро 欧元 歐元 ユーロ 유로 يورو यूरो",
    "GBP EGP": "sterling sterlin/a/e 英镑 英鎊 جنيه*",
    "CHF": "franc/s frank/en franchi francos франк* 法郎 フラン",
    "JPY": "yen/s/es iene/s иен* йен* 円 日元 日圓 엔 ين येन",
    "CNY": "yuan/s/es renminbi юан* 人民元 위안 يوان युआन",
    # The dollars of Taiwan and Hong Kong are 元 too, but a plain $ is not.
    "CNY 元": "元 块钱",
    "KRW": "wons вон/а 원 韩元 ウォン وون",
    "INR PKR": "rupee/s rupie/n roupie/s roepie/s rupia/s рупи* 卢比 ルピー 루피 "
    "روبية روپے روپیہ روپوں रुपये रुपए रुपया रुपयों रु",
    "RUB": "ruble/s rouble/s rubel rublo/s rubli roebel руб рубл* 卢布 ルーブル 루블 روبل",
    "BRL": "reais réals",
    _PESOS: "pesos",
    "SEK NOK DKK CZK": "krona kronor krone/r/n crowns couronnes coronas corone coroas крон/ы 克朗",
    "PLN": "zloty/s zł złotych",
    "AED": "dirham/s درهم* دراهم",
    "SAR QAR": "riyal/s rial/s ريال*",
    "KWD": "dinar/s دينار* دنانير",
    "ILS": "shekel/s",
}
_TIMES = {
    "millisecond": "ms msec millisecond* millisekunde/n milisegundo/s мс миллисекунд* 毫秒 ミリ秒",
    "second": "sec/s second/s/e/es/en/o/i sekunde/n segundo/s сек секунд* 秒 초 ثانية ثوان/ي سیکنڈ "
    "सेकंड",
    "minute": "mins minute/s/n minuto/s minuti minuut minuten minütig* мин минут* 分钟 分鐘 分間 "
    "دقيقة دقائق دقيقتين منٹ मिनट",
    "hour": "h hr/s hour/s *stunde *stunden std stündig* heure/s hora/s ore uur uren "
    "ч час/а/ов/ам/ах часов* 小时 小時 个小时 個小時 時間 시간 "
    "ساعة ساعات ساعتين ساعتان گھنٹہ گھنٹے گھنٹوں घंटा घंटे घंटों",
    "day": "day/s workdays weekdays tag/e/en/es tagewoche werktage/n arbeitstage/n kalendertage/n "
    "urlaubstage/n tägig* jour/s journée/s día/s giorno giorni giornate dag/en werkdagen daags/e "
    "день дня дней дням дн сутки суток дневн* 天 日 日間 个工作日 営業日 일 영업일 "
    "يوم/ا/ين/ان أيام دن/وں दिन/ों",
    "week": "wk/s week/s *woche *wochen wöchig* semaine/s semana/s settimana settimane weken нед "
    "недел* 周 週 星期 个星期 個星期 주 أسبوع* أسابيع ہفتہ ہفتے ہفتوں सप्ताह हफ्ता हफ्ते हफ्तों",
    "month": "mo/s month/s monat/s *monate *monaten monatig* mois mes/es/e/i maand/en мес месяц* "
    "месячн* 个月 個月 か月 ヶ月 カ月 ヵ月 ケ月 箇月 개월 달 شهر/ا/ين/ان أشهر شهور ماہ مہینہ مہینے "
    "مہینوں महीना महीने महीनों माह",
    "year": "yr/s year/s jahr/es *jahre *jahren jährig* ans année/s año/s anno anni jaar jaren "
    "jarig/e год/а/у/ы/ам/ов лет летн* 年 岁 歲 歳 周年 년 살 سنة سنوات سنين سنتين سنتان "
    "عام/ا/ين/ان أعوام سال/وں برس साल/ों वर्ष/ों",
}
_MEASURES = {
    "km": "km kilometer/s/n kilometre/s kilómetro/s км километр* 公里",
    "mile": "mile/s meilen 英里",
    "kg": "kg kilogram/s/m/me/mes кг килограмм* 公斤",
    "mg": "mg milligram/s/m мг 毫克",
    "cm": "cm centimeter/s centimetre/s см 厘米",
    **{f"{size}b": f"{size}b {size}ib" for size in "kp"},
    "mb": "mb mib megabyte/s мб",
    "gb": "gb gib gigabyte/s гб",
    "tb": "tb tib terabyte/s тб",
    **{unit: unit for unit in ("kw", "mw", "gw", "kwh", "mwh", "gwh", "twh")},
}
_PERCENT = (
    "% percent per_cent pct pc percentage/s percentage_point/s pp prozent* pour_cent pourcent/s "
    "por_ciento por_cien porciento por_cento per_cento percento procent* процент* "
    "个百分点 個百分點 百分点 パーセント 퍼센트 프로 بالمئة بالمائة في_المئة في_المائة فیصد فی_صد "
    "प्रतिशत फीसदी फीसद"
)
_NOUNS = """
people person staff men women children engineer developer employee worker user customer seat server
company firm team fte/s nurse doctor patient student replica node store shop office
mitarbeiter* ingenieur/e/en entwickler* kunde/n personen nutzer/n leute firmen firma kinder
personne salarié employé entreprise client utilisateur
ingeniero empleado persona empresa cliente usuario engenheiro pessoa funcionário
ingegnere ingegneri sviluppatori dipendente dipendenti persone utenti clienti aziende
mensen klanten bedrijven человек/а инженер* сотрудник* разработчик* клиент* компани* пользовател*
名 人 位 个 個 家 台 件 次 条 款 项 辆 社 店 回 つ 户 张 명 개 곳 대 건 사람 군데
مهندس* موظف* شخص/ا أشخاص شركة شركات عميل/ا عملاء مستخدم* مطور* عامل/ا عمال
انجینئر* ملازم* افراد لوگ/وں کمپنی* صارف*
इंजीनियर* कर्मचार* लोग/ों कंपन* ग्राहक* डेवलपर* व्यक्ति*
"""
# Words that are a unit only at times, or that look like a plural noun and are none.
_UNCLEAR = """
pound/s pfund pond won reales livres libras фунт*
cent/s centimes centavos céntimos pence pennies shillings liras
point/s punkte/n puntos pontos punten пункт* bps basis nights seasons summers winters quarters
quartale/n trimestres semesters semestres terms periods cycles monthly yearly weekly daily hourly
thousands millions billions units times tops onwards upwards afterwards towards
this thus plus minus less unless across versus perhaps always sometimes whereas besides does goes
means seems gives makes takes leaves looks sounds feels comes gets puts sets says shows holds keeps
costs saves adds buys pays covers applies includes excludes remains stays becomes equals exceeds
represents reflects implies assumes suggests indicates appears works beats falls rises drops grows
yields brings requires needs allows depends matches stands lies sits runs starts ends refers
corresponds amounts counts marks fits meets reaches ignores omits contains follows occurs happens
dans sans sous vers chez après depuis mais puis moins alors toujours environ nous vous elles tous
fois près lors très hors jamais parfois mensuels annuels
tras menos antes después mientras según entonces apenas además pues ambos todos estos estas esos
mensuales anuales diarios porcentuales percentuais depois após pelos pelas mensais anuais
anders zoals sinds tijdens volgens slechts steeds reeds zelfs jaarlijks maandelijks
bereits jeweils etwas dass muss dieses eines против
"""
_MODIFIERS = """
more extra additional further other new full whole straight consecutive successive long short odd
plus calendar business working work billable paid unpaid fiscal academic total senior junior small
large big active remaining separate different fewer time part pilot software us uk eu u american
canadian australian swiss swedish norwegian danish japanese chinese indian british or so
weitere/n volle/n ganze/n zusätzliche/n neue/n schweizer autres premiers derniers nouveaux nuevos
nuevas primeros últimos novos novas nuovi altri nieuwe volle рабочих календарных полных новых
дополнительных
"""

_CURRENCY_SIGNS = [
    (_kinds("money", codes), signs)
    for table in (_SIGNS, _MORE_SIGNS)
    for codes, signs in table.items()
]
_PREFIXES = Lexicon([*_CURRENCY_SIGNS, (PERCENT, "% 百分之")])
_UNITS = Lexicon(
    [
        (COUNT, _NOUNS),
        *_CURRENCY_SIGNS,
        *((_kinds("money", codes), words) for codes, words in _CURRENCY_WORDS.items()),
        *((_kinds("time", name), words) for name, words in _TIMES.items()),
        *((_kinds("measure", name), words) for name, words in _MEASURES.items()),
        (PERCENT, _PERCENT),
        (BARE, f"{_UNCLEAR} 日本 日常 年度 周围 天气 元素 名义 人工 次年 次月 일본"),
    ]
)
_PASSED_OVER = frozenset(forms(_MODIFIERS))
_OF = re.compile(r" (?:de |di |of |d')")
_GAP = re.compile(r"[+多余]? ?-?")
# A unit may have a particle after it. With any other syllable it is a longer word.
_INSIDE_A_KOREAN_WORD = re.compile(
    "(?<=[가-힣])(?![은는이가을를의에으로만도간부까입였씩과와])[가-힣]"
)
_LOOKS_LIKE_A_NOUN = re.compile(
    # Plurals in English and the Romance languages, and then in German and Russian.
    r"[A-Za-z]{2,}[^aiusA-Z]s|[a-z]{3,}as|[A-Z][a-zß]{4,}(?<!mb)(?<!ob)(?<!isch)(?:en|er|e)"
    r"|[a-z]{3,}(?:ori|isti)|[а-я]{3,}(?:ов|ев|ей)"
)
_PREFIX = re.compile(
    rf"(?:(?<!{LETTER})(?P<of>us|ca?|au?|nz|hk|nt|s|r|mx)?(?P<dollar>\$)"
    rf"|(?P<sign>[$€£¥₹₩₽₨]|%(?! )|百分之|人民币|(?<!{LETTER})[a-z]{{2,3}})(?:(?<=rs)\.)?) ?\Z"
)
_DOLLAR_OF = {
    **{"us": "USD", "c": "CAD", "ca": "CAD", "a": "AUD", "au": "AUD", "nz": "NZD"},
    **{"hk": "HKD 元", "nt": "TWD 元", "s": "SGD", "r": "BRL", "mx": "MXN"},
}
_PERIOD = re.compile(rf"(?:(?<!{LETTER})({WORD.pattern}) |^|[^\w /] ?)({WORD.pattern})[ -]\Z")
_BEFORE_A_PERIOD = frozenset(
    forms("in by from until till to of for after through and im ab bis en el nel no к на")
)
_BEFORE_A_RATE = frozenset(forms("per a each every this last next pro je par por al cada ogni за"))
_MOST_WORDS_TO_A_UNIT = 4


def compatible(ones: Kinds, others: Kinds) -> bool:
    """Whether two figures may mean the same. An unknown noun may be the name of a measure."""
    if not ones or not others or not ones.isdisjoint(others):
        return True
    return {kind.partition(":")[0] for kind in ones | others} >= {"count", "measure"}


def is_unit(kinds: Kinds) -> bool:
    return bool(kinds) and "count" not in kinds


def is_in(dimension: str, kinds: Kinds) -> bool:
    return any(kind.startswith(dimension) for kind in kinds)


def unit_at(text: str, start: int) -> tuple[Kinds, int]:
    """The listed unit or noun that begins exactly at `start`, and where it ends."""
    return _UNITS.at(text, start) or (BARE, start)


def sign_before(text: str, start: int) -> tuple[Kinds, int]:
    """The currency or per cent sign before the figure at `start`, and where it begins."""
    prefix = _PREFIX.search(text, max(0, start - 5), start)
    if not prefix:
        return BARE, start
    if prefix["of"]:
        return _kinds("money", _DOLLAR_OF[prefix["of"]]), prefix.start()
    found = _PREFIXES.at(prefix["dollar"] or prefix["sign"], 0)
    return (found[0], prefix.start()) if found else (BARE, start)


def period_before(text: str, start: int) -> Kinds:
    """The unit of "in year 2". In "per year 40" and "last year 12 left", there is none."""
    period = _PERIOD.search(text, max(0, start - 24), start)
    kinds = _UNITS.of_word(period[2]) if period else None
    if not (period and kinds and is_in("time", kinds)) or period[1] in _BEFORE_A_RATE:
        return BARE
    return kinds if period[1] in _BEFORE_A_PERIOD else kinds | COUNT


def kinds_after(cased: str, text: str, end: int, *, scaled: bool) -> tuple[Kinds, int]:
    """What the words after a figure make it, and where its unit ends if it has one."""
    at = of.end() if scaled and (of := _OF.match(text, end)) else end
    for passed in range(_MOST_WORDS_TO_A_UNIT):
        gap = _GAP.match(text, at)
        at = gap.end() if gap else at
        word = WORD.match(text, at)
        if found := _UNITS.at(text, at):
            if at > end and _INSIDE_A_KOREAN_WORD.match(text, found[1]):
                break
            return _with_effort(text, *found) if found[0] == COUNT else found
        if not word:
            break
        if word[0] not in _PASSED_OVER:
            joined = not passed and text[end:at] == "-" and word[0].isascii() and len(word[0]) > 3
            noun = joined or _LOOKS_LIKE_A_NOUN.fullmatch(cased, at, word.end())
            return _with_effort(text, COUNT, word.end()) if noun else (BARE, end)
        at = word.end()
    return BARE, end


def _with_effort(text: str, kinds: Kinds, end: int) -> tuple[Kinds, int]:
    """A noun may only lead to the unit, as in "6 engineer-months" and "40 Singapore dollars"."""
    unit, _ = unit_at(text, end + (text[end : end + 1] in (" ", "-")))
    return kinds | unit, end
