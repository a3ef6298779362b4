"""A synthetic exam of matching, ordering and blanks, answered untidily."""

SHEET = """question,text,type,options,answer,points,items
Match,Capitals,matching,Lima|Quito|Santiago,Peru -> Lima; Chile -> Santiago,2,
Order,By size,ordering,Earth|Mars|Sun,Mars|Earth|Sun,3,
Gaps,[blank 1] is on the [blank 2].,blanks,2 -> Loire|Seine,1 -> Paris|Paname; 2 -> Seine,2,
Rank,Best first,ranking,Tea|Coffee; black,,,
Likes,Who likes what?,matching,Tea|Coffee,,,Ann|Bo
"""
RESPONSES = r"""Match,Order,Gaps,Rank,Likes
Peru -> Lima; Chile -> Santiago,Mars; Earth; Sun,1 -> Paris; 2 -> Seine,Tea|Coffee; black,Bo -> Tea
chile->santiago ;peru->QUITO,Earth|Mars|Sun,1 -> Paname; 2 -> Loire,Coffee\; black; Tea,
Peru → Santiago,Sun; Earth; Mars,1 -> Lyon; 2 -> Loire,Tea,Ann -> Coffee; Bo -> Coffee
,,2 -> seine,,
"""
# The second has half the pairs, two of three pairs in order less one reversed, and one blank.
TOTALS = [2 + 3 + 2, 1 + 1 + 1, 0, 1]


def keys(survey):
    listed = survey.questions.exclude(key=None)
    return {q.name: q.kind.key_to_json(q, q.key) for q in listed if q.key}
