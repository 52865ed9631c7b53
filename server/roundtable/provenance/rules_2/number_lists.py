"""The words for numbers, in the notation of `Lexicon`. A comma moves on to the next value."""

from collections.abc import Iterable

_TO_19 = range(20)
_TENS = range(20, 100, 10)
_HUNDREDS = range(100, 1_000, 100)

Entries = list[tuple[int, str]]


def _counted(words: str, *values: Iterable[int]) -> Entries:
    return list(zip((each for some in values for each in some), words.split(","), strict=True))


GERMAN = _counted(
    """null, eins ein/e/en/em/er/es, zwei/er zwo, drei/er, vier, fünf, sechs, sieben, acht, neun,
    zehn, elf, zwölf, dreizehn, vierzehn, fünfzehn, sechzehn, siebzehn, achtzehn, neunzehn, zwanzig,
    dreißig dreissig, vierzig, fünfzig, sechzig, siebzig, achtzig, neunzig""",
    _TO_19,
    _TENS,
)
DUTCH = _counted(
    """nul, een, twee, drie, vier, vijf, zes, zeven, acht, negen, tien, elf, twaalf, dertien,
    veertien, vijftien, zestien, zeventien, achttien, negentien, twintig, dertig, veertig, vijftig,
    zestig, zeventig, tachtig, negentig""",
    _TO_19,
    _TENS,
)
ITALIAN = _counted(
    """zero, un/o/a, due, tre, quattro, cinque, sei, sette, otto, nove, dieci, undici, dodici,
    tredici, quattordici, quindici, sedici, diciassette, diciotto, diciannove, venti, trenta,
    quaranta, cinquanta, sessanta, settanta, ottanta, novanta""",
    _TO_19,
    _TENS,
)
ITALIAN_ELIDED = _counted("vent, trent, quarant, cinquant, sessant, settant, ottant, novant", _TENS)
RUSSIAN = _counted(
    """ноль нуль, один одна одно/го/й/му/м одну одним, два две двух двум/я двое, три трёх трём тремя
    трое, четыре четырёх четырём четырьмя четверо, пять пяти пятью пятеро, шесть шести шестью,
    семь семи, восемь восьми, девять девяти, десять десяти десятью, одиннадцать одиннадцати,
    двенадцать двенадцати, тринадцать тринадцати, четырнадцать четырнадцати, пятнадцать пятнадцати,
    шестнадцать шестнадцати, семнадцать семнадцати, восемнадцать восемнадцати,
    девятнадцать девятнадцати, двадцать двадцати, тридцать тридцати, сорок/а, пятьдесят пятидесяти,
    шестьдесят шестидесяти, семьдесят семидесяти, восемьдесят восьмидесяти, девяносто девяноста,
    сто ста, двести двухсот, триста трёхсот, четыреста четырёхсот, пятьсот пятисот,
    шестьсот шестисот, семьсот семисот, восемьсот восьмисот, девятьсот девятисот""",
    _TO_19,
    _TENS,
    _HUNDREDS,
)
_ENGLISH = _counted(
    """zero, one single, two twice double, three triple, four, five, six, seven, eight, nine, ten,
    eleven, twelve, thirteen, fourteen, fifteen, sixteen, seventeen, eighteen, nineteen, twenty,
    thirty, forty, fifty, sixty, seventy, eighty, ninety""",
    _TO_19,
    _TENS,
)
_FRENCH = _counted(
    """zéro, un/e, deux, trois, quatre, cinq, six, sept, huit, neuf, dix, onze, douze, treize,
    quatorze, quinze, seize, dix_sept, dix_huit, dix_neuf, vingt, trente, quarante, cinquante,
    soixante, septante, quatre_vingt/s huitante, nonante""",
    _TO_19,
    _TENS,
)
_SPANISH = _counted(
    """cero, un/o/a, dos, tres, cuatro, cinco, seis, siete, ocho, nueve, diez, once, doce, trece,
    catorce, quince, dieciséis, diecisiete, dieciocho, diecinueve, veinte, veintiún/o/a, veintidós,
    veintitrés, veinticuatro, veinticinco, veintiséis, veintisiete, veintiocho, veintinueve,
    treinta, cuarenta, cincuenta, sesenta, setenta, ochenta, noventa, cien/to, doscient*,
    trescient*, cuatrocient*, quinient*, seiscient*, setecient*, ochocient*, novecient*""",
    range(30),
    _TENS[1:],
    _HUNDREDS,
)
_PORTUGUESE = _counted(
    """zero, um/a, dois duas, três, quatro, cinco, seis, sete, oito, nove, dez, onze, doze, treze,
    catorze, quinze, dezesseis dezasseis, dezessete dezassete, dezoito, dezenove dezanove, vinte,
    trinta, quarenta, cinquenta, sessenta, setenta, oitenta, noventa, cem, duzentos duzentas,
    trezentos trezentas, quatrocentos quatrocentas, quinhentos quinhentas, seiscentos seiscentas,
    setecentos setecentas, oitocentos oitocentas, novecentos novecentas""",
    _TO_19,
    _TENS,
    _HUNDREDS,
)
_ARABIC = _counted(
    """صفر, واحد/ة أحد إحدى, اثنان اثنين اثنتان اثنتين اثنا اثني اثنتا اثنتي, ثلاث/ة, أربع/ة, خمس/ة,
    ست/ة, سبع/ة, ثمان/ي/ية, تسع/ة, عشر/ة, عشرون عشرين, ثلاثون ثلاثين, أربعون أربعين, خمسون خمسين,
    ستون ستين, سبعون سبعين, ثمانون ثمانين, تسعون تسعين, مئتان مئتين مائتان مائتين مئتا مائتا مئتي,
    ثلاثمئة ثلاثمائة, أربعمئة أربعمائة, خمسمئة خمسمائة, ستمئة ستمائة, سبعمئة سبعمائة,
    ثمانمئة ثمانمائة, تسعمئة تسعمائة, ألفان ألفين ألفي,
    مليونان مليونين مليوني,
    ملياران مليارين ملياري""",
    range(11),
    _TENS,
    _HUNDREDS[1:],
    (2 * 10**3, 2 * 10**6, 2 * 10**9),
)
_HINDI = _counted(
    """शून्य, एक, दो, तीन, चार, पाँच, छह छः छे, सात, आठ, नौ, दस, ग्यारह, बारह, तेरह, चौदह, पंद्रह पन्द्रह,
    सोलह, सत्रह, अठारह, उन्नीस, बीस, इक्कीस, बाईस, तेईस, चौबीस, पच्चीस, छब्बीस, सत्ताईस, अट्ठाईस, उनतीस,
    तीस, इकतीस, बत्तीस, तैंतीस, चौंतीस, पैंतीस, छत्तीस, सैंतीस, अड़तीस, उनतालीस, चालीस, इकतालीस, बयालीस,
    तैंतालीस, चौवालीस, पैंतालीस, छियालीस, सैंतालीस, अड़तालीस, उनचास, पचास, इक्यावन, बावन, तिरपन, चौवन,
    पचपन, छप्पन, सत्तावन, अट्ठावन, उनसठ, साठ, इकसठ, बासठ, तिरसठ, चौंसठ, पैंसठ, छियासठ, सड़सठ, अड़सठ,
    उनहत्तर, सत्तर, इकहत्तर, बहत्तर, तिहत्तर, चौहत्तर, पचहत्तर, छिहत्तर, सतहत्तर, अठहत्तर, उन्यासी, अस्सी,
    इक्यासी, बयासी, तिरासी, चौरासी, पचासी, छियासी, सत्तासी, अट्ठासी, नवासी, नब्बे, इक्यानवे, बानवे,
    तिरानवे, चौरानवे, पचानवे, छियानवे, सत्तानवे, अट्ठानवे, निन्यानवे""",
    range(100),
)
_URDU = _counted(
    """صفر, ایک, دو, تین, چار, پانچ, چھ چھے, سات, آٹھ, نو, دس, گیارہ, بارہ, تیرہ, چودہ, پندرہ, سولہ,
    سترہ, اٹھارہ, انیس, بیس, اکیس, بائیس, تئیس, چوبیس, پچیس, چھبیس, ستائیس, اٹھائیس, انتیس, تیس,
    اکتیس, بتیس, تینتیس, چونتیس, پینتیس, چھتیس, سینتیس, اڑتیس, انتالیس, چالیس, اکتالیس, بیالیس,
    تینتالیس, چوالیس, پینتالیس, چھیالیس, سینتالیس, اڑتالیس, انچاس, پچاس, اکیاون, باون, ترپن, چون,
    پچپن, چھپن, ستاون, اٹھاون, انسٹھ, ساٹھ, اکسٹھ, باسٹھ, تریسٹھ, چونسٹھ, پینسٹھ, چھیاسٹھ, سڑسٹھ,
    اڑسٹھ, انہتر, ستر, اکہتر, بہتر, تہتر, چوہتر, پچھتر, چھہتر, ستتر, اٹھہتر, اناسی, اسی, اکیاسی,
    بیاسی, تراسی, چوراسی, پچاسی, چھیاسی, ستاسی, اٹھاسی, نواسی, نوے, اکیانوے, بانوے, ترانوے,
    چورانوے, پچانوے, چھیانوے, ستانوے, اٹھانوے, ننانوے""",
    range(100),
)
_CHINESE_AND_JAPANESE = _counted(
    "零 〇, 一 ひとつ, 二 两 兩 ふたつ, 三 みっつ, 四 よっつ, 五 いつつ, 六, 七, 八, 九", range(10)
)
_KOREAN = _counted(
    """일 한 하나, 이 두 둘, 삼 세 셋, 사 네 넷, 오 다섯, 육 여섯, 칠 일곱, 팔 여덟, 구 아홉, 열,
    스물 스무, 서른, 마흔, 쉰, 예순, 일흔, 여든, 아흔""",
    range(1, 11),
    _TENS,
)
CARDINALS = [
    *(*_ENGLISH, *GERMAN, *DUTCH, *_FRENCH, *_SPANISH, *ITALIAN, *_PORTUGUESE, *RUSSIAN),
    *(*_ARABIC, *_HINDI, *_URDU, *_CHINESE_AND_JAPANESE, *_KOREAN),
]
HALVES = {
    "0.5": "and_a_half half_a et_demi/e y_medio y_media e_mezzo e_meio e_meia",
    "1.5": "anderthalb eineinhalb anderhalf anderhalve полтора полторы полутора डेढ़ ڈیڑھ",
    "2.5": "zweieinhalb tweeënhalf ढाई ڈھائی",
}
ORDINALS = [
    *_counted(
        """first erste/n/r/s/m premier première primer/o/a primo prima primeiro primeira eerste
        перв* أول/ى पहला पहले पहली پہلا پہلے پہلی یکم 첫,
        second/e/o/a zweite/n/r/s/m deuxième segundo segunda tweede второ* вторая ثاني/ة
        दूसरा दूसरे दूसरी دوسرا دوسرے دوسری,
        third dritte/n/r/s/m troisième tercer/o/a terzo terza terceiro terceira derde трети* третье*
        третья ثالث/ة तीसरा तीसरे तीसरी تیسرا تیسرے تیسری,
        fourth vierte/n/r/s/m quatrième cuarto cuarta quarto quarta vierde четвёрто* четвёртый
        رابع/ة चौथा चौथे चौथी چوتھا چوتھے چوتھی,
        fifth fünfte/n/r/s/m cinquième quinto quinta vijfde пято* пятый خامس/ة,
        sixth sechste/n/r/s/m sixième sexto sexta sesto sesta zesde шесто* سادس/ة,
        seventh siebte/n/r/s/m septième séptimo séptima settimo sétimo zevende седьмо* سابع/ة,
        eighth achte/n/r/s/m huitième octavo octava ottavo oitavo achtste восьмо* ثامن/ة,
        ninth neunte/n/r/s/m neuvième noveno novena nono negende девято* девятый تاسع/ة,
        tenth zehnte/n/r/s/m dixième décimo décima tiende десято* десятый عاشر/ة,
        eleventh, twelfth, thirteenth, fourteenth, fifteenth, sixteenth, seventeenth, eighteenth,
        nineteenth, twentieth, thirtieth""",
        range(1, 21),
        (30,),
    )
]
SCALES = {
    10: "十 십",
    12: "dozen dutzend douzaine docena dozzina dúzia dozijn",
    10**2: "hundred hundert honderd cent/s cento 百 백 مئة مائة سو सौ",
    10**3: "thousand/s tausend duizend mille mila mil тысяч* 千 천 ألف/ا آلاف ہزار हज़ार",
    10**4: "万 萬 만",
    10**5: "lakh/s lac/s لاکھ लाख",
    10**6: "million/s/en millón/es milione milioni milhão milhões miljoen/en миллион* مليون/ا "
    "ملايين ملین मिलियन",
    10**7: "crore/s کروڑ करोड़",
    10**8: "亿 億 억",
    10**9: "billion/s milliard/s/e/en miliardo miliardi millardo/s bilhão bilhões miljard/en "
    "миллиард* مليار* بلین ارب अरब बिलियन",
    10**12: "trillion/s billionen billón/es biljoen trilhão trilhões триллион* تريليون 兆 조",
}
SHORT_SCALES = {
    10**3: "k tsd тыс",
    10**6: "m mi mm mn mln mio mill млн",
    10**7: "cr",
    10**9: "b bi bn bln md mds mrd mld млрд",
    10**12: "t tn трлн",
}
"""These follow only digits."""

ARTICLES = "a an ein/e/en/em/er/es een un/e/o/a um/a 一 한 일 एक ایک أحد إحدى"
COMMON_WORDS = "due once seize null nul 이 사 오 네"
"""Number words that far more often mean something else, in the same language or another."""
OTHER_MEANINGS = """
sei dos neuf sept cent/s cento mil mila otto elf
十 百 千 万 萬 亿 億 兆 零 삼 육 칠 팔 구 십 백 천 만 억 조 두 세 열 쉰
نو سو اسی بہتر ستر ارب अरब
"""
"""Number words that at times mean something else."""
NO_NUMBERS = "per_cent pour_cent por_ciento por_cien por_cento per_cento 百分之 百分点 百分比"
NEVER_ALONE = "thousands millions billions trillions cents"
DUALS = "يومين يومان أسبوعين أسبوعان شهرين شهران سنتين سنتان عامين عامان ساعتين ساعتان دقيقتين"
"""Arabic says "two months" in one word."""
