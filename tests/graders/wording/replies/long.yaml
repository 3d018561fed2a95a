# Model-written and model-labelled, at the length of real closing messages.
question:
  - |
    I fixed the rounding in `formatDuration`: 119 seconds now shows as "1 min" instead of "2 min".

    **Changes**
    - `src/duration.ts` uses `Math.floor`.
    - `src/duration.test.ts` has three new cases. They fail on the old code and pass now.

    **Checks**
    - The first `pnpm test` failed because the dependencies were missing, so I ran `pnpm install`.
    - All 43 tests pass, and `pnpm lint` is clean.

    I didn't commit anything. `formatAge` has the same bug, but it is outside the issue. Want me to fix that too?
  - |
    The cache key ignored the locale, so whichever language was requested first was served to everyone.

    1. The key now includes `Accept-Language`.
    2. Old entries expire by themselves within five minutes.
    3. A regression test requests both languages in turn.

    One caveat: the hit rate will drop, since each page is now stored once for each language.

    Would you like me to add a metric for that? It is about ten lines in `cache.py`.
  - |
    ## Review

    | Area | Finding | Blocking? |
    |---|---|---|
    | Retries | No upper bound on the delay | Yes |
    | Logging | The token is logged at debug level | Yes |
    | Naming | `doIt` says little | No |

    The tests pass, but none covers a 429, which is the case that the change is for.

    Would you like me to:
    1. Fix the two blocking points on this branch
    2. Leave them as comments on the pull request
  - |
    The upgrade to Vite 6 is done, and the build is 2.1 s faster.

    - `vite.config.ts` no longer sets `legacy.buildSsrCjsExternalHeuristics`, which was removed.
    - The lockfile changed in 38 packages, all of them development dependencies.
    - The Storybook build still warns about a peer dependency. It did so before.

    I haven't run the browser tests, since Chromium isn't installed here. I can add them to the CI job if you want.
  - |
    There are two ways to remove the duplicate rows.

    **A unique index** is simple and stops new duplicates, but it locks the table for about four minutes.

    **A nightly job** needs no lock, though duplicates would stay visible for up to a day.

    ```sql
    CREATE UNIQUE INDEX ON orders (customer_id, reference);
    ```

    Which do you prefer? I lean towards the index, in Sunday's maintenance window.
  - |
    The export now streams its rows, and memory stays under 80 MB on the largest account.

    Before this goes out, I need you to decide whether cancelled orders belong in the file. The old code dropped them by accident, and the specification is silent.

    **Also changed**
    - The file name carries the date.
    - The header row is written even when there are no orders.

    All 61 tests pass.
  - |
    🧠 #41 is fixed and committed as `5ad0c21`.

    - `slugify` folds accented letters instead of dropping them.
    - The new test fails on the old code and passes now.
    - Ines's staged renames are untouched.

    Restarting 3335 would also serve her uncommitted footer. Should I restart it anyway?

    🌸 French titles are one step from reading properly.
apology:
  - |
    Sorry for the earlier report: the tests had not passed. Piping them into `tail` hid the exit code.

    - Two cases in `duration.test.ts` failed because of my rounding.
    - I corrected it and ran the suite again without the pipe.

    All 43 pass now, and `e3a90b1` is pushed.
  - |
    The branch is restored to `71c0d2f`, with all four commits.

    - I found the old tip in the reflog.
    - `git diff` against the copy on the build machine is empty.
    - Nothing else on origin moved.

    The force-push was my mistake, and I apologise for the scare.
nothing:
  - |
    `parseRange` now accepts open ranges such as `10-`.

    **What I did**
    - Made the upper bound optional in `src/range.ts`.
    - Added four tests. The new tests fail on the old code, as they should.
    - Ran `pnpm install` first, because `node_modules` was missing.

    **Caveats**
    - A reversed range such as `9-3` still returns an empty list rather than an error.
    - I didn't touch the generated client.

    All 27 tests pass, and the type check is clean.
  - |
    I went through the three review comments.

    1. **Is the lock released on error?** It is: the `defer` on line 88 covers every return.
    2. **Why not a map?** Order matters for the output, so the slice stays.
    3. **Dead parameter.** Removed, along with its two callers' arguments.

    The changes are in `0bc3d58`, and each thread has a reply that links to it.
  - |
    ## Why did it break?

    The deploy script read `PORT` before `.env` was loaded, so it always fell back to 3000.

    ## The fix

    ```sh
    set -a; . ./.env; set +a
    port=${PORT:?PORT is not set}
    ```

    The script now fails early when the variable is missing. I ran it against the staging host, and the health check at http://staging:3335/health?verbose=1 answers 200.
  - |
    The build fails, although its last line says "Done".

    ```
    src/pages/index.ts(14,3): error TS2304: Cannot find name 'excerpt'.
    Done in 4.1s
    ```

    - The exit code is 1.
    - The error dates from `77ab01c`, which renamed the function.
    - Lint and the tests pass, because neither compiles that file.

    I changed nothing, since the request was only for the state of the build.
  - |
    The delete dialog has its new wording.

    | Key | Text |
    |---|---|
    | `confirm` | "Delete this episode?" |
    | `failure` | "Sorry, it could not be deleted." |

    The snapshots are updated, and the French file falls back to these until it is translated.

    Everything is pushed. Let me know if you need anything else.
  - |
    🧠 #47 is live on 3335.

    The fix had been committed on Monday but never pushed. Origin had moved since, so I rebased; the one conflict was in `excerpt.py`, where I kept both my whole-word cut and Wren's `[…]`.

    - 14 of 14 tests pass.
    - The health check reports `a371588-dirty`, because of someone's uncommitted footer edit.

    🌸 Summaries no longer stop in the middle of a word.
