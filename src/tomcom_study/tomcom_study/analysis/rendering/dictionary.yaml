# The meaning of every column of every table. An empty cell means "not available", never 0.
all:
  run: The run or trial.
  participant: The pseudonym, or the run's folder.
  condition: The study's condition, or else who spoke - none, wizard or a policy.
  group: Her group; empty in a study without groups.
  period: The condition's place in her order, from 1; 0 outside the conditions.
  order: Her conditions, in the order in which they were planned.
  participants: How many people this rests on.
  counted: False for practice, for played sessions, and for trials that were skipped, ended early, excluded or are unfinished; no figure uses those.
  played: True if the session was a try-out with --play.
  simulated: True if the people were simulated.
  actions: Her presses.
  errors: Presses of hers that lowered the attainable return and were no checks, after corrections.
  belief_errors: Errors whose cause is no slip and no guess; empty if some cause is not known.
  guesses: Errors that she made while she knew that she did not know; empty if some cause is not known.
  checks: Presses by which she went to find something out, where that was worth its cost. They are no errors.
  sequences: Error sequences; empty if some cause is not known.
  hints: Hints that were shown, without offers and the help that she accepted.
  offers: Offers of help that were shown.
  offers_accepted: Those that she accepted.
  offers_declined: Those that she declined. The rest lapsed or were overtaken.
  errors_per_100: Errors per 100 of her presses.
  sequence_length: Mean number of errors in a sequence.
  seconds_per_action: Mean time from one press of hers to the next, without pauses, in s.
  seconds: Time since the start of the run, without pauses, in s.
  cause: The aspect that she had wrong, guess, slip, not known, or no error. Automatic unless corrected.
  sequence: The error sequence's number within the run.
  corrected: True if labels.csv corrects the automatic label.
  outcome: What is compared - a column of outcomes.csv, a measure, an item or a score.
  p: Two-sided p value, not corrected for the number of tests.
runs:
  each row: One run or trial.
  seconds: Its length without pauses, in s.
  reward: The reward of both agents' actions, less the cost of the hints shown or begun by the voice.
  filter: The filter that followed her belief.
  trial: Its number within the condition.
  status: finished, time up, skipped, ended early, excluded or unfinished.
  reason: The experimenter's, for the skip, the early end or the exclusion; or what is wrong with the recording.
  gaze_loss: Share of the running time without a usable gaze point.
  latency_median: Median time from an evidence to the planner's decision, in s.
  latency_p95: Its 95th percentile, in s.
  hint_latency: Longest time from a request for a hint to its showing, in s.
  hints_lost: Hints that passed the gate and were never shown, nor begun by the voice.
  pauses: How often the clock stood still, crashes included.
  pause_seconds: For how long, in s.
  crashes: Pauses that were crashes, also one after which the trial never went on.
actions:
  each row: One press, hers or the robot's, or one event of the task's clock.
  step: Counts from 1 in each run.
  duration: Time since the same actor's last press, without pauses, in s.
  actor: human or robot, or world for an event.
  action: Its name in the task file.
  reward: What the task paid for it.
  loss: The attainable return that the choice gave up, whatever its luck; 0 for a check.
  check_cost: The same for a check, which is a press that was right on what she could know; else 0.
  guessed: For a guess, the aspect that she did not know.
  outcome: How it turned out, where the task leaves that to chance.
  error: True if it is hers, has a loss, and is not corrected to "no error".
  inferred_cause: The cause that the smoother named.
  believed: The value that she likely took for true, by the smoother.
  cause_chance: The smoother's chance for that cause.
hints:
  each row: One hint or offer of help that was shown, or spoken to its end.
  step: The last step before it.
  hint: Its name in the task file.
  source: Who asked for it, such as planner or wizard.
  cost: What the interruption counts as, in reward.
  channel: card, voice or both. A hint by voice alone has the time of its sentence's end.
sentences:
  each row: One sentence that the voice began, at the time of its first sound.
  step: The last step before it was chosen.
  hint: Its name in the task file.
  channel: voice, or both if it had a card.
  text: The whole sentence.
  length: Of the whole sentence, in s.
  sounded: How much of it was played, in s. Empty if a crash has left that unknown.
  whole: Whether it was said to its end. Only then did the filter count it.
  why_cut: Why it was not.
evidence:
  each row: One moment at which the filter ran - the start, a step, or a moment between steps.
  number: &number The evidence's number. It counts from 0 in each run.
  time: &time In s, on a log's own clock, or else since the start of the run, pauses included.
  step: The last step so far.
  who: human or robot, or world for an event; empty between steps.
  action: Its name in the task file.
beliefs:
  each row: One value of one aspect that she may have wrong, after one evidence.
  number: *number
  time: *time
  aspect: Its name in the task file.
  value: Its name in the task file; "something else" stands for all that the file omits.
  probability: Her expected belief in that value. Not knowing spreads over her prior.
  step: The step that this evidence reports; 0 is the start. A study's export has only the start and the steps of the trials that count, and no value below 1e-6.
aspects:
  each row: One aspect that she may have wrong, after one evidence. Its three chances sum to 1.
  number: *number
  time: *time
  aspect: Its name in the task file.
  truth: Its true value.
  matters: Whether it bears on what to do now.
  right: The chance that she is sure of the true value.
  wrong: The chance that she is sure of a false one.
  unsure: The chance that she does not know it, and knows that.
predictions:
  each row: One action of hers, after one evidence.
  number: *number
  time: *time
  action: Its name in the task file, or wait.
  probability: The chance that she does it next, if nothing is said; 0 if it is not offered.
error_sequences:
  each row: One slip or guess, or the errors with one false belief behind them.
  length: Its errors.
  first_step: The step of its first error.
  last_step: The step of its last error.
  loss: The sum of their losses.
  hints: Hints shown between its first and last error.
unlisted_beliefs:
  each row: A false belief that the task file does not list, and that may have caused errors in one run.
  aspect: The rule that she had wrong; empty if the task has no aspect for it.
  variant: Its short name.
  words: What she believed.
  addition: What to write into the task file to list it.
  chance: The highest chance, in hindsight, that it caused any one error.
  expected_errors: The sum of those chances over her errors.
  first_step: The first error that it may have caused.
corrections:
  each row: One label that the researcher corrected in labels.csv.
  counted: Whether its run is in the results.
  step: The step of the press.
  action: Its name in the task file.
  automatic_cause: The cause that tomcom had named.
  automatic_sequence: The sequence in which tomcom had put it.
  cause: The cause that holds, or no error.
conditions:
  each row: One condition, over the runs that count.
  runs: How many.
  hints_per_100: Hints per 100 of her presses.
  reward: Mean net reward per run.
  gain: Mean of each person's net reward per run less her own without hints.
  gain_participants: The people behind the gain, who have runs both in this condition and without hints.
sequence_lengths:
  each row: One length in one condition.
  length: Errors in the sequence; 6 stands for 6 or more.
  share: Of the condition's sequences.
roc:
  each row: One setting of one policy, deciding again on the runs without hints.
  policy: tomcom, threshold or deviation.
  setting: Its hint_cost, threshold or dictations.
  counting: strict credits only a message that names the cause; lenient credits any.
  optimal: Her presses that were no errors.
  prevented: Errors that a message or dictated step is credited with.
  messages: Messages or dictated steps; the same hint counts once between two presses of hers.
  needless: Those that prevent nothing.
  tpr: prevented / errors.
  fpr: needless / optimal.
  fpr_once: fpr without the messages that repeat one of the turn before.
agreement:
  each row: One window, over the runs with a wizard.
  match: Whether any hint of the planner counts, or only the same hint.
  window: Most presses of hers between the two hints.
  wizard_messages: The wizard's hints; the same one counts once between two presses of hers.
  planner_messages: The planner's silent hints, counted likewise.
  agreement: Share of the wizard's hints that are matched.
  chance_level: The agreement expected if the wizard had spoken at random turns.
calibration:
  each row: One bin of predicted chances.
  reference: What they are measured against - true belief, hindsight, next press or next error.
  bin: 0 for chances up to 0.1, and so on to 9.
  count: Predictions in it.
  squared_error: The sum of their squared errors.
  predicted: Their mean.
  observed: The mean of the reference.
participants:
  each row: One person who consented and has not withdrawn.
  slot: Her place in the plan.
  status: complete, incomplete (a trial was skipped or excluded), in progress, ended early or excluded.
  counted: False if her whole session was played or is excluded.
  amendment: The amendment that held for her; 0 for the first settings.
  mouse: True if she pressed the screen's buttons, and the mouse pointer stood in for her gaze.
  video: True if she opted in to the scene video.
  trials: Her trials that count.
  planned_trials: Those that were planned, without practice.
  practice_trials: Those that she began.
  gaze_width: From her last passed calibration, in screen widths.
answers: &answers
  each row: One answer that counts. An item that was left open has no row, and a multiple choice has one for each answer that she ticked.
  questionnaire: Its name in the study file.
  item: Its id; items.csv has the wording.
  value: The number that she typed, or her Likert step, yes or no, or place on an analogue scale, as coded in items.csv. Never reversed.
  choice: The label that she chose in a choice or multiple item. One that a spreadsheet would take for a formula has an apostrophe in front.
  text: Free text. One that a spreadsheet would take for a formula has an apostrophe in front.
answers_left_out:
  <<: *answers
  each row: One answer that is in no result.
  why: played or excluded for her whole session; skipped or excluded if that holds for every trial that it is about.
items:
  each row: One item of a questionnaire.
  questionnaire: Its name in the study file.
  item: Its id.
  scale: likert, yes_no, analogue, number, choice, multiple or text.
  text: Its wording.
  coding: Each label with its value; a number's range and unit; or the answers to choose from.
scores:
  each row: One score, scale or subscale of one person, where all of its items were answered.
  score: Its name in the study file; SCALE.SUBSCALE for a subscale.
  value: A score's weighted sum, or a scale's mean, in which a reversed item counts as its least plus its greatest value, less the answer.
reliability:
  each row: One scale or subscale in one condition, over all groups and those who answered all of its items there.
  score: Its name, as in scores.csv.
  condition: Empty for a scale that was asked at the start or the end.
  items: How many it has.
  alpha: Cronbach's alpha, after reversing; empty with fewer than three people, or if the scale does not vary.
  alpha_low: Lower end of its 95% interval, by Feldt's method.
  alpha_high: Upper end of that interval.
outcomes:
  each row: One person in one period, pooled over her trials that count. The tests read these values.
  reward: Her mean net reward per trial.
means:
  each row: One outcome in one group and condition. Each person weighs the same.
  condition: Empty for what was asked at the start or the end.
  mean: The mean over people.
  sd: Their sample standard deviation.
notes:
  each row: One note of the experimenter, or her reason for a skip, an early end, an exclusion or an inclusion.
  kind: note, skipped, ended, excluded, included or calibration.
  stage: Where in the session.
  text: As typed. One that a spreadsheet would take for a formula has an apostrophe in front.
effects:
  each row: One test of the design's ANOVA.
  effect: group, and order, which is carry-over, between people; condition, period and the interaction of group and condition within people.
  df: Its degrees of freedom, after the test's correction.
  df_error: Those of its error term, likewise.
  f: The F statistic; inf if the effect leaves no variance.
  p: From f, df and df_error, and so corrected for sphericity; not corrected for the number of tests.
  partial_eta_squared: Its share of the variance that other effects leave.
  partial_eta_squared_low: Lower end of its 95% interval, from the noncentral F distribution; empty if p is over 0.975, where that gives none.
  partial_eta_squared_high: Upper end of that interval.
  test: Welch for groups; Greenhouse-Geisser within people with three levels or more; otherwise ANOVA, without a correction.
  epsilon: Greenhouse and Geisser's factor, which df and df_error already hold.
  p_uncorrected: The p value without that factor.
contrasts:
  each row: One pair of groups, by Welch's t test, or of conditions, by a paired t test that is adjusted for period.
  factor: group or condition. That column holds the level that is set against another.
  group: If the factor is condition, the group in which it is tested; empty for all groups.
  condition: If the factor is group, the condition in which it is tested; empty for each person's mean.
  against: The other level, which is one without hints if the pair has any.
  difference: The level less that one.
  difference_low: Lower end of its 95% t interval, not corrected for the number of tests.
  difference_high: Upper end of that interval.
  t: The t statistic; inf if the difference has no variance.
  df: Its degrees of freedom.
  d: Cohen's d, in pooled standard deviations between groups, and in those of the differences (dz) between conditions.
  d_low: Lower end of its 95% interval, from the noncentral t distribution.
  d_high: Upper end of that interval.
  p_holm: The p value with Holm's correction over all contrasts of this outcome.
correlations:
  each row: One of the study file's correlations, with one point for each person.
  first: A score or item.
  second: The other.
  r: Pearson's r.
  r_low: Lower end of its 95% interval, by Fisher's z.
  r_high: Upper end of its 95% interval, by Fisher's z.
power:
  each row: The chance to find a rehearsal's effect at p < 0.05, with so many people.
  effect: group, condition or interaction.
  participants: The number of people.
  power: If the effect is as estimated.
  power_low: If it is at the lower end of its 95% interval.
  power_high: If it is at the upper end.
measures:
  each row: One measure of a method, for one person in one period, over her trials that count.
  measure: >-
    Offers - offers, unwanted_offers (declined or ignored) and help_accepted per trial; acceptance, the share accepted; seconds_to_answer.
    Reaches - the shares reaches_watched and reaches_bent; clarity of those watched; revealed; seconds_per_reach.
    Learning - seconds_per_trial; hints_per_trial; speaking_states, in which the table speaks.
    FetchFruit, over the analysed scenes - right_share; wrong_share; seconds_to_right; ended_right, the share that are correct.
  value: Her mean.
offers:
  each row: One offer of help that was shown.
  <<: &in_trial
    trial: Its number within the condition.
  step: The last step before it.
  action: The step of hers with which it would help.
  state: That step's action state, as tomcom estimated it then.
  answer: accepted, declined, ignored (it lapsed) or overtaken (she got on, or the trial paused or ended).
  answer_seconds: Time from the offer until she accepted or declined it, in s.
action_states:
  each row: One step of hers that was due, at one evidence.
  <<: *in_trial
  step: The last step before it.
  action: Its name in the task file.
  state: The likeliest of not_ready, ready, in_progress, help_needed, aborted and done.
  chance: The chance of that state.
reaches:
  each row: One reach of the arm that ended in a step. A rehearsal without --live only plans them.
  <<: *in_trial
  step: The step that it made.
  seconds: When it began, since the start of the trial and without pauses, in s.
  action: Its name in the task file.
  goals: The robot's offered moves, any of which she might take for its goal.
  watched: True if she was looking at one of the arm's boards as it began.
  bent: True if its path was bent.
  clarity: The model's chance that she names its goal halfway; empty if there was only one.
  straight_clarity: The same for the straight path.
  extra_seconds: The time that the bend was planned to add, in s.
  duration: Time from its plan to its press, in s.
  revealed: The model's chance that she knew the move, from the measured path and gaze.
  reason: Why it was bent or straight.
learned_rules:
  each row: One state of the learned table, at the end of one trial.
  <<: *in_trial
  state: The features of a hint, in words.
  silent: The learnt return of silence.
  speak: The learnt return of the hint, before its cost.
  speaks: True if speak exceeds silent by more than hint_cost.
  spoke_before: The same at the start of the trial.
scenes:
  each row: One showing of a FetchFruit scene. Times are by her page's clock, from the moment at which the actor sets off, and below 0 before it.
  <<: &in_scene
    <<: *in_trial
    showing: Counts from 1 in each trial.
    scene: Its name in the study.
  motion: original, false_projective or public_self.
  sees: Which fruits are in her view - both, target, other or neither.
  target: The fruit that the actor fetches, apple or pear.
  mirrored: True if left and right were exchanged.
  apple_key: Her key for the apple, F or J.
  length: Of the motion, in s.
  filler: True if it only varies what she sees.
  interrupted: True if a pause, a crash or her page cut it off. It then has no score; scene_keys.csv has her keys.
  analysed: True if it is whole, is no filler, and has a fruit in her view. The measures use those in trials that count.
  first_answer: apple, pear, or not sure if she gave none.
  first_seconds: When she gave it, in s.
  answer: The one that stood at the end - apple, pear or not sure.
  answer_seconds: When she gave it, in s.
  correct: True if that is the target.
  seconds_to_right: From when on her answer was right, at least 0. If it was not, the end of the scene with its longest motion.
  right_share: Share of the time in which her answer was right, over the length of the scene's shortest motion.
  wrong_share: The same for the other fruit.
scene_keys:
  each row: One key by which she changed her answer in a FetchFruit scene.
  <<: *in_scene
  seconds: Since the actor set off, by her page's clock, in s; below 0 before that.
  answer: apple, pear or not sure.
  correct: True if that is the target.
scene_curves:
  each row: One tenth of a second of one FetchFruit scene in one condition, over the trials that count.
  <<: *in_scene
  seconds: Since the actor set off, in s.
  right: Share of the showings in which her answer was the target.
  wrong: Share of those in which it was the other fruit.
fit_estimates:
  each row: One parameter, fitted to everyone or to one participant.
  participant: The pseudonym, or the run's folder; empty for the pooled fit.
  name: The parameter, or habits.NAME.
  given: Its value before the fit.
  status: fitted, bounded (on one side only) or not identified.
  value: The estimate.
  low: Lower end of the 95% interval; empty where that is open.
  high: Upper end of the 95% interval; empty where that is open.
  note: Why the runs do not settle it.
fit_priors:
  each row: One false value of one rule.
  task: The task's name.
  aspect: The rule.
  false_value: What she may wrongly take it to be.
  given: Its prior in the task file.
  people: How many showed something about the rule when they first met it.
  value: The estimated share of people who come with it; empty if nobody showed anything.
  low: Lower end of the 95% interval.
  high: Upper end of the 95% interval.
fit_scores:
  each row: One participant.
  choices: Her presses and waits.
  given: Nats per choice with the parameters from before the fit.
  held_out: Nats per choice with the parameters fitted to all other participants.
probes: &probes
  each row: One answer that she confirmed at a freeze probe, in a trial that counts.
  probe: The probe's number in the trial.
  number: The number of the evidence at the freeze.
  seconds: The trial's clock at the freeze, in s.
  aspect: What she was asked about, by its name in the task file.
  truth: Its true value at that moment.
  answer: The value that she picked, or "I do not know".
  wrong: True unless the answer is the truth.
  sure: How sure she was, from 1 for the lowest step; empty after "I do not know".
  inferred_wrong: tomcom's chance that she does not hold the true value, recorded before she was asked.
  prior_wrong: &prior_wrong That chance at the start of the trial.
  no_gaze_wrong: &no_gaze_wrong That chance from the same filter without her gaze.
  inferred_detected: The trial's clock when inferred_wrong last rose above 0.5, in s; empty if it is not above.
  prior_detected: &prior_detected The same for prior_wrong, so 0 or empty.
  no_gaze_detected: &no_gaze_detected The same for no_gaze_wrong.
  planted: &planted True if she was taught a false value of this rule.
  taught: &taught That false value.
  acted: True if a press of hers had already depended on this rule; empty for an aspect that changes.
probes_left_out:
  <<: *probes
  each row: One answer at a freeze probe that is in no score.
  why: played; the trial's status, if that is why it does not count; damaged recording; or not confirmed, if she picked it and the question was then skipped.
plants:
  each row: One rule that could be planted, in one trial that counts. Plants that are taught once are scored in her first trial only.
  aspect: Its name in the task file.
  truth: Its true value.
  planted: *planted
  taught: *taught
  through: instructions, practice or both.
  filter_told: True if the study told the filter of her plants.
  number: The evidence of her first press that depends on it, or else the last before a hint or her screen may have shown her the truth.
  seconds: The trial's clock then, in s.
  inferred_wrong: tomcom's chance then that she does not hold the true value.
  prior_wrong: *prior_wrong
  no_gaze_wrong: *no_gaze_wrong
  inferred_detected: The trial's clock when that chance first rose above 0.5, in s; empty if it did not before she may have been shown the truth.
  prior_detected: *prior_detected
  no_gaze_detected: *no_gaze_detected
  acted: True if that evidence is such a press.
mind_reading:
  each row: The scores of one reader against one reference.
  reader: &reader tomcom, its prior alone, or its filter without gaze. For shuffled answers, auc is the mean over the shuffles, and its interval holds 95% of them.
  reference: &reference The rows of probes.csv, those of them in which acted is False, or the rows of plants.csv.
  cases: How many rows these are.
  wrong_cases: How many of them are wrong answers, or plants.
  auc: The chance that a wrong case got a higher chance than a right one; ties count half.
  auc_behind: tomcom's AUC less this reader's, on the same resamples.
  brier: Mean squared difference between the chance and the outcome.
  calibration_error: Mean gap between the chance and the share of wrong cases, over five bins.
  detected: Share of the wrong cases that were detected.
  false_alarms: Share of the right cases that were detected all the same.
  detection_seconds: Mean of the trial's clock at which the detected cases rose above 0.5, in s.
mind_calibration:
  each row: One bin of chances, a fifth wide, of one reader against one reference.
  reader: *reader
  reference: *reference
  cases: How many fall in it.
  predicted: Their mean chance.
  observed: The share of them that are wrong.
