#import "lib.typ": *

= Written questions

Write your answers in `ANSWERS.md`, below its headings, or put a PDF beside it. `autograder pack` hands in both. Staff mark
them, and your total is provisional until they have. A comment in your code is not an answer, unless it has the
question's title.

// A prompt is plain text. A blank line ends a paragraph, and backticks set code.
#let as-paragraph(words) = {
  let pieces = words.split("\n").map(str.trim).join(" ").split("`")
  for (index, piece) in pieces.enumerate() { if calc.odd(index) { raw(piece) } else { piece } }
}

#for (id, prompt) in course.questions {
  task(id)
  for words in prompt.split(regex("\n\\s*\n")) { par(as-paragraph(words)) }
}
