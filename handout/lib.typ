// What every page uses. `course` is course.toml, with the parts that are switched on.
#let course = json(bytes(sys.inputs.course))
#let accent = rgb("#1f5fbf")
#let has(part) = course.parts.any(own => own.name == part)
#let percent(share) = [#calc.round(share * 100, digits: 2)%]

// points("nb.best") is a task's points, and points("nb.best", goal: "beats_ta") one of its goals'.
#let points(id, goal: none) = {
  let prices = course.tasks.at(id).points
  if goal == none { prices.values().sum() } else { prices.at(goal) }
}

// threshold("nb", "cv_accuracy")
#let threshold(part, name) = course.thresholds.at(part).at(name)

// A task's heading: its id, its title and its points. If the task is skipped, all up to the next heading is left out.
#let task(id) = heading(level: 2)[#raw(id) #h(0.4em) #course.tasks.at(id).title #h(1fr) #text(weight: "regular")[#points(id) points]]

#let aside(body) = block(fill: luma(245), inset: 9pt, radius: 4pt, width: 100%, breakable: false, body)
