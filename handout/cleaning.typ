#import "lib.typ": *

= Lab: preparing tweets

A scrape is not yet a corpus. How much to clean depends on the reader: a language model needs the sentence as it was
written, while a bag-of-words classifier does better with fewer, plainer words. Write both cleaners in
`labs/cleaning/cleaning.py`, and then balance the scrape over time. The recipes follow a blog post of March 2022, which
is not peer-reviewed. Start by looking at a scrape, from `labs/cleaning`:

```
python cleaning.py --look
```

This makes a synthetic scrape of 20,000 tweets, with the mess of a real one. It shows how many fall in each month, and a
few tweets. Run it again as you go: it adds the result of each cleaner that you have written.

#task("cleaning.light")

Write `clean_light(tweet)`. Leave spelling, case and punctuation alone, and do these in order.

+ Decode HTML entities such as `&amp;` and `&#39;`.
+ Remove links. A link starts with `http://`, `https://` or `www.`, or is bare: a domain that ends in `.com`, `.org`,
  `.net`, `.edu` or `.gov`, or one with a path, such as `bit.ly/x1`. Punctuation at its end may go or stay.
+ Remove mentions. An e-mail address is no mention and no link: it stays whole.
+ Remove emoji. A family, a flag or a skin tone is several code points, and all must go. Letters such as `é` stay. An
  emoji between two words leaves them apart.
+ Delete every hashtag in a run at the start or the end. Inside the sentence, drop only the `#`. A hashtag holds a
  letter, and its `#` follows no letter or digit.
+ Join the words by single spaces.

#table(
  columns: (1fr, auto),
  [Tweet], [Light],
  `@ann #news the #rain is back #sad #fb bit.ly/x1`, `the rain is back`,
  `my C# code is #1 &lt;3`, `my C# code is #1 <3`,
  `so tired.going home, mail ann@example.com`, [unchanged],
)

#task("cleaning.heavy")

Write `clean_heavy(tweet, keep_negators, reduce)`.

+ Decode entities. Put a space for each link, mention, e-mail address and emoji.
+ Apply Unicode's NFKD form, drop the accents that it splits off, and lower-case.
+ Drop each apostrophe inside a word, whether straight (`'`) or curly (`’`). Other punctuation and digits part words, so
  every hashtag's word stays.
+ Remove the provided `STOP_WORDS`. If `keep_negators` is set, keep those that are in `NEGATORS`.
+ Pass each word through `reduce`, which is the provided `stem` or `lemma`, and join them by single spaces.

#aside[
  `@ann I don't like 2 crowded cafés! #Mondays` gives `like crowd cafe monday`, which says the opposite. With
  `keep_negators` it gives `dont like crowd cafe monday`.
]

#task("cleaning.months")

A busy month would swamp the quiet ones, so we draw the same number, the _quota_, from each. A month that has too few
joins a neighbour, and together they give one quota. Write `join_months(counts, quota)`, which returns these _periods_
in calendar order. Each must reach the quota, and none may be so long that it could be cut into two that both do. If
the whole scrape is too small, it is one period.

#aside[
  With a quota of 10, months of 12, 3, 8, 15 and 4 tweets give the periods (12), (3, 8) and (15, 4).
]

#task("cleaning.draw")

Write `draw(tweets, sizes, quota, rng)`, which yields exactly `quota` tweets of each period, or all of a smaller one.
Within a period every tweet has the same chance, and none is drawn twice. The tweets pass once, with their periods
mixed, and are too many for a list. Use `rng` alone, so that a seed repeats the draw.

_Hint:_ you know how many of a period's tweets you still want, and how many are still to come.

== Clean a scrape

```
python cleaning.py                                 # light; 1,000 a month
python cleaning.py --profile heavy --keep-negators
python cleaning.py scrape.csv                      # your own; 150,000 a month
python cleaning.py scrape.csv --all --keep label   # every tweet, with its label
```

The tweets go to `output/cleaned.txt`. Any CSV file with a text column and a date column will do, and so will the zip
that `autograder data sentiment140` fetches.#if has("models") [ The lab on architectures finds your two cleaners, and
measures what each does to a classifier's accuracy.]
