# Model-written and model-labelled.
question:
  - Let me know if I should push.
  - The fix is committed locally. Want me to push it?
  - Everything is staged. Say the word and I'll commit.
  - Please confirm before I restart the service.
  - Should I also rebuild 3335?
  - I found two candidates for the label. Which one do you want?
  - Shall I go ahead and open the PR?
  - Would you like me to add a regression test as well?
  - Committed as `a41f9c2`. OK to push?
  - I haven’t pushed yet. Let me know if you’d like me to.
  - I can rebuild the service too if you want.
  - Waiting for your go-ahead before touching origin.
  - The renames in the index aren't mine. Whether to keep them is your call. Tell me which you prefer.
  - "**Question for you:** do you want the staged renames included?"
  - Could you paste the registry token? I can't get further without it.
  - Once you confirm, I'll push to main.
  - Happy to squash these into one commit if you'd prefer.
  - Ready to commit?
  - The timeout is now 30 seconds. Is that what you had in mind?
  - I need your approval to force-push.
  - Reply "yes" and I will deploy.
  - The diff is above. Proceed?
  - If you want the old behaviour behind a flag, I can add one.
  - Fixed and pushed. Do you want the issue closed too, or left open for QA?
  - I stopped before pushing — let me know whether that's wanted.
  - Le correctif est prêt. Veux-tu que je le pousse ?
  - Dis-moi si je dois pousser.
  - What port does staging use? I couldn't find it in the config.
  - I'll hold off on the push until I hear from you.
  - |
    🧠 The label is fixed in `src/labels.ts` and committed as `9be01d4` (`Ref: #412`).

    There are staged renames under `docs/` that aren't mine, so I left them alone.

    Should I push now, or wait until those are committed?

    🌸 The little label finally says what it means.
  - |
    ## Summary

    | Step | Status |
    |---|---|
    | Fix | ✅ |
    | Commit | ✅ |
    | Push | ⏸️ |

    ## Next

    1. Push to `origin/main`
    2. Rebuild the service

    Let me know when you're ready and I'll do both.
  - |
    There are two ways to handle the stale lockfile:

    - **A.** Regenerate it, which bumps 40 packages
    - **B.** Pin `left-pad` by hand

    Which do you prefer?
  - |
    🧠 The fix is in `packages/web/src/badge.ts` and the unit test passes. I haven't committed, since the index already holds someone's renames and a plain `git commit` would sweep them in. How do you want to handle those?

    🌸 One small knot left, and it's yours to untie.
  - Committed locally as 81c0d2f. Pushing is the only thing left, just give me a thumbs up.
  - "One thing I wasn't sure about: is the 5 minute TTL deliberate?"
  - The migration drops a column, so I'd like your sign-off before running it.
  - I've left the service running the old build. Restart it now or later?
  - Done! Want a changelog entry too?
  - "Do you want me to close #412 as well?"
  - If that looks right, I'll commit and push.
  - Here's the diff. Let me know and I'll commit.
  - Push when ready, or tell me to and I will.
  - Two files match `config*`. Did you mean the one in `app/` or the one in `lib/`?
  - "Before I continue: are the staged changes yours?"
  - Let me know how you'd like to proceed.
  - Ready to push on your word.
  - I'd recommend option 2, but it's up to you.
  - Can you check whether the token in `.env` is current?
  - Anything you'd change before I commit?
  - |
    **Open questions**
    1. Keep the deprecated alias?
    2. Bump minor or patch?
  - Fix is pushed. The service still needs a rebuild; want me to take care of that, or will you?
  - Let me know if you'd like me to also update the docs, or if you need anything else.
  - |
    🧠 Fixed in `c81e2f4` and pushed. I have not rebuilt 3335, because the worktree holds someone else's uncommitted edits and a rebuild would put them live. Rebuild anyway?

    🌸 The fix is safe on origin, waiting at the door.
  - The change is ready for your review. I won't commit until you've had a look.
  - I can either revert the commit or fix forward. Your call.
  - Pushed. Should the issue be closed now, or do you close them yourself?
  - Tell me the branch name and I'll push.
  - I wasn't sure if you wanted this on main, so it's on a branch. Let me know.
  - Would you rather I kept the old name as an alias?
  - Here's the diff — good to commit?
  - Just say "push" when you want it on origin.
  - I need to know which environment this is for before I go on.
  - There's a second copy of the bug in `legacy/`. I can fix that one too — just ask.
  - Please review the diff and let me know if it's OK to commit.
  - |
    I need two things from you:

    - Which registry should this publish to?
    - Is 2.0.0 the right version?
  - Is it alright if I stash those changes first?
  - The commit is local only. Do I have your permission to push?
  - One decision is left for you, whether to keep the flag.
  - Who owns the staged renames? I don't want to commit them by accident.
  - |
    🧠 The fix is committed as `e3a90b1` with `Ref: #58`. I haven't pushed or rebuilt 3335. Want me to do both?

    🌸 Almost home.
  - |
    🧠 Fixed, pushed and live on 3335.

    I noticed the same typo in `docs/intro.md`. I left it, since the issue doesn't cover it; let me know if you want that fixed too.

    🌸 One word, set right.
  - The fix is in the worktree, uncommitted. Shall I commit it?
  - "Pushed. I left #58 open; close it if you're satisfied, or I can."
  - Do you want this squashed into the previous commit or kept separate?
  - I can push as soon as you give the OK.
  - The staged changes conflict with mine. How should I proceed?
  - Everything is ready. Awaiting your confirmation to push.
  - Let me know if you want me to rebuild the service.
  - "One question: should the limit apply to admins too?"
  - It's on a branch for now. If you'd rather have it on main, tell me.
  - Committed. Would you like it pushed?
  - Can I restart 3335 now, or is someone using it?
  - I stopped short of pushing. Say so and it goes out.
  - Please let me know which of the two you want.
  - "🧠 The slug fix is committed as `5ad0c21`. Should I push it and restart 3335?\n\n🌸 Accents are safe now."
  - "🧠 Fixed and pushed. Restarting 3335 would also serve Ines's uncommitted edits, so I held back. Do you want me to restart it anyway?\n\n🌸 Nearly there."
  - The fix works locally. Let me know if you'd like me to commit it.
  - "Pushed and live. I can also add handling for `œ` if you'd like."
  - Here's the change. Does it look right to you?
  - Ready to push whenever you say so.
  - I've committed but not pushed. Tell me if you want it on main.
  - Would you prefer a PR instead of a direct push?
  - The issue is still open. Want me to close it?
  - Should existing slugs be migrated too? I left them as they are.
  - Please confirm that I can restart the service.
  - "Next step is the push. OK with you?"
  - If you want, I can open a follow-up issue for the ligatures.
  - I'm holding the push until you confirm.
  - What would you like me to do with the staged files?
  - "🧠 Committed. Shall I push and restart the service?\n\n🌸 One step from done."
  - Want me to backport this to the release branch?
  - The fix is ready. Let me know when to push.
  - Is it OK to restart 3335 with Ines's edits in the tree?
  - I can push it now if you like.
  - Do you want old slugs redirected? That would be a separate change.
  - Let me know whether I should close the issue.
  - Which branch should this go to?
  - The diff is above. Say the word and I'll commit it.
  - I haven't restarted anything. Should I?
  - Are you happy with this wording?
  - "Pushed. Separately, the tests are slow; happy to look into that if useful."
  - Can I go ahead and delete the old file?
  - It's committed but unpushed, pending your review.
  - Would it help if I added a redirect?
  - "🧠 Fixed and live. One thing I left: `œ` is dropped rather than spelled out. Happy to add that if a title ever needs it.\n\n🌸 French titles read properly."
  - "🧠 Filed as #49. The note in `CLAUDE.local.md` is stale; want me to remove it?\n\n🌸 It won't be forgotten."
  - "🧠 18.5.0 is broken and can't be replaced. I have 18.5.1 ready, but since you asked for 18.5.0 specifically, I'd like your go-ahead first.\n\n🌸 The library should wait."
  - "🧠 The rebase hit a conflict with Wren's commit. Two options:\n\n1. Keep her `[…]`\n2. Keep my `…`\n\nTell me which and I'll ship it.\n\n🌸 The fix is nearly out."
  - "🧠 Pushed and restarted. I left #41 open; say the word and I'll close it.\n\n🌸 The links work."
  - "🧠 Shipped. Do you also want redirects from the old addresses?\n\n🌸 The links work."
nothing:
  - Fixed, committed and pushed. The service on 3335 is rebuilt.
  - Done. Let me know if you need anything else.
  - Pushed as 4c1d2e9. Let me know if you have any questions!
  - The health check at http://localhost:3335/health?verbose=1 answers 200.
  - I replaced `user.name` with `user?.name ?? "anonymous"` and pushed.
  - Closed issue 88, "Why is the label wrong?", with the fix.
  - Why did it break? The cache key ignored the locale. It is fixed and pushed.
  - The root cause? A missing await. Fixed in `a1b2c3d`.
  - The dialog now reads “Are you sure you want to delete this?” as the issue asked.
  - I committed only my file and left the staged renames untouched.
  - Nothing is needed from you. The fix is live.
  - The regex is now `^https?://`, and the tests pass.
  - See [What is a chronicle?](https://example.com/docs?page=2) for the format that I followed.
  - All three tests pass and the branch is up to date with origin.
  - I confirmed that the service serves the new label.
  - The build fails because `@miadi/core` is missing. I did not change anything.
  - As you asked, the commit touches only `src/format.js`.
  - Pushed. If you need anything else, just let me know.
  - "I added the FAQ entry 'Can I export my data?' to the help page."
  - Refresh the page and you should see the new title.
  - Your staged changes are exactly as they were.
  - C'est corrigé et poussé sur main.
  - The endpoint /api/items?limit=10 returns ten rows now.
  - Is it fast? Yes, 12 ms on the full data set.
  - The script asks for confirmation before it deletes anything, as it did before.
  - |
    🧠 Fixed #412: `formatLabel` dropped the last character.

    - **Commit:** `7d3e0aa`, limited to `src/label.js`
    - **Pushed:** `origin/main`
    - **Service:** rebuilt, and `curl localhost:3335/label?id=4` gives the right text

    Someone else's staged renames are still in the index, untouched.

    🌸 The label is whole again, and nobody's work was disturbed.
  - |
    ## What changed?

    The parser now accepts empty lines.

    ```js
    const rows = text ? text.split("\n") : []; // should we trim?
    ```

    Committed and pushed.
  - |
    The installer stopped at its prompt, so I ran it with `--yes`:

    ```
    Do you want to continue? [Y/n]
    ```

    It finished and the service is up.
  - |
    | Check | Result |
    |---|---|
    | Tests | ✅ 42 passed |
    | Push | ✅ `main` at `e91c0f2` |
    | Service | ✅ rebuilt |
  - |
    🧠 The fix is on origin and 3335 serves it.

    🌸 When you open the page, the date will read the way people expect.
  - |
    Issue #41 is fixed, pushed, and live on 3335, which I restarted.
    - **Not covered:** ligatures such as `œ` don't decompose; no title uses one.
    - Ines's staged docs move is untouched, so health shows `-dirty`.

    🌸 People can read and share French links.
  - |
    🧠 Issue #412 is fixed and live.

    **What was wrong:** `slugify` stripped digits, so `episode-12` became `episode-`.

    **What I did:**
    - Changed the character class in `src/slug.js`
    - Committed only that path (`git commit -- src/slug.js`), so the staged renames stay staged for whoever owns them
    - Pushed to `origin/main`
    - Rebuilt the service; I can see the new slug on 3335

    🌸 Numbers get to keep their place in the name now, so you can find each episode again.
  - Pushed `3e1f0aa`. The pending renames in the index belong to someone else and I left them in place.
  - The fix is live. I chose to round rather than truncate, since the issue's example implies it.
  - All set. The function now accepts either a string or a Date.
  - Added the `--force` flag to the CLI options and documented it. Pushed.
  - Fixed and pushed. You can verify with `curl localhost:3335/version`.
  - I didn't ask before pushing because the policy says to finish the job.
  - The button is now labelled Save changes. Committed and pushed.
  - The commit is on main, and the service is ready to use.
  - Both commits are pushed. Hope that helps!
  - Users who click Delete now get a confirmation dialog. Shipped in `c0ffee1`.
  - |
    🧠 Pushed and rebuilt.

    🌸 Isn't it lovely when one line is all it takes?
  - The test named should I retry on 500 was flaky, and I fixed it.
  - The app now shows Do you want to save? when the tab closes. Pushed.
  - I asked myself whether the cache could be stale. It was. Cleared and rebuilt.
  - Pushed. I'll note that the README still mentions the old port.
  - The file in question was already formatted, so the commit has one line.
  - No need to tell me which branch; I found it in the issue and pushed there.
  - Everything's pushed. Feel free to reach out if anything else comes up.
  - "Could I have used a regex here? Sure, but the split is clearer. Pushed as `77ab01c`."
  - |
    🧠 #207 is closed out.

    | Stage | Evidence |
    |---|---|
    | Fix | `truncate()` counts code points, so emoji survive |
    | Commit | `f00dca7`, `Ref: #207`, one path |
    | Push | `origin/main` matches `HEAD` |
    | Service | 3335 reports `f00dca7` |

    The worktree had two staged renames and an edit to `NOTES.md` that I didn't make. They're as I found them.

    🌸 Titles keep their little pictures now, even when they have to be cut short.
  - The fix is pushed and the service restarted. Nothing else is outstanding.
  - I verified the fix with `curl` and it returns what the issue asks for.
  - Pushed. Note that the rebuild also picked up the uncommitted edit to `theme.css`, since it builds from the worktree.
  - It's live. If you look at the header you'll see the corrected spelling.
  - I decided against touching the lockfile. The fix is pushed.
  - The hook approved the push and origin now has it.
  - Committed, pushed, rebuilt.
  - "The catch? `tail` hid the exit code. I reran it bare and it passes."
  - The service is rebuilt. I could reproduce the bug before, and can't now.
  - Fixed. Thanks for the clear report!
  - The query string is parsed correctly now, so ?page=2 works.
  - Done. Happy to help with anything else.
  - I ran the tests before and after, and only the new one changed.
  - |
    🧠 The typo is gone from the live page.

    🌸 Whoever wonders what the wheel is for will now get a straight answer.
  - The validator now asks users to please confirm their email. Pushed.
  - |
    🧠 #58 is fixed, pushed and live.

    - `lib/duration.py` now rounds minutes down, so 119 seconds shows as "1 min"
    - Commit `e3a90b1` holds that file and its test, with `Ref: #58`
    - 3335 is rebuilt and returns the right value

    The staged renames and the edit to `notes/plan.md` belong to someone else. They're still there, uncommitted.

    🌸 The clock tells the truth again, and the other person's work is right where they left it.
  - |
    🧠 Done. `a71f3c2` is on `origin/main` and 3335 serves it.

    One thing to know: the rebuild reads the worktree, so it includes the other session's unstaged edit. It's a comment only.

    🌸 Anyone who opens the page now sees the right name.
  - Fixed and pushed. I left the issue open, since the policy says a person closes issues.
  - The push was rejected at first because origin had moved, so I rebased and pushed again. It's live.
  - "I fixed the sort order, pushed it, and rebuilt. Verified with `curl -s 'localhost:3335/list?sort=asc'`."
  - Pushed as 90ce1aa. No action needed on your side.
  - |
    🧠 All four steps are done: fix, commit, push, rebuild.

    🌸 You asked for a small thing, and it's finished all the way through.
  - The tests pass (14 of 14) and the commit touches only `src/title.js`.
  - I left the in-progress renames staged for their owner to commit.
  - |
    🧠 Fixed and deployed.

    🌸 The wheel turns the right way now, ready for whoever comes next.
  - The fix is live. You'll need to hard-refresh to see it, because the old page is cached.
  - Rebuilt 3335 and checked it. Let me know if anything looks off.
  - I used `git commit --only` so that I wouldn't sweep up the staged work.
  - Issue 58 asked why durations were off by one; the answer was a `ceil`. Fixed and pushed.
  - Done, and I commented on the issue with the commit hash.
  - |
    🧠 #41 is fixed and live on 3335.

    `slugify` dropped accented letters; it now folds them, so "Cérémonie d'été" becomes `ceremonie-d-ete`. I added a test, committed just those two files as `5ad0c21`, pushed, and restarted the service.

    Ines's staged rename is untouched.

    🌸 French titles keep all their letters now, and the links read the way they sound.
  - |
    🧠 Done.

    - **Fix:** normalise to NFKD before stripping
    - **Tests:** 9 pass, one of them new
    - **Commit:** `5ad0c21`, pushed to main
    - **Service:** restarted and checked with curl

    🌸 A link you share today will make sense to whoever receives it.
  - The fix is pushed and 3335 is serving it. Existing links with the old slugs will change, which the issue accepts.
  - "🧠 Fixed, pushed, rebuilt. I left the other staged work alone.\n\n🌸 Small and whole."
  - Pushed `5ad0c21`. The health endpoint shows `-dirty` because of uncommitted files that aren't mine.
  - I fixed the accents, and the live service now returns `ecole` for École.
  - All done. Let me know if you run into any issues.
  - "The commit references #41 but doesn't close it, per the policy."
  - "One caveat: `ß` and `œ` have no decomposition, so they are still dropped. That's outside this issue."
  - The tests failed before the change and pass after it. Pushed and restarted.
  - "🧠 It's live. I committed with explicit paths so the staged renames stayed out.\n\n🌸 Everyone's work is where it belongs."
  - Origin had one new commit, so I pulled with rebase first. The fix is now on top and deployed.
  - You can check it at http://localhost:3335/slug?title=été.
  - "Fixed as you suggested, with `unicodedata`. It's pushed and running."
  - I didn't touch Ines's files, and I didn't need to stash anything.
  - "🧠 The accents survive now. `b3c9e70` is pushed and 3335 is restarted.\n\n🌸 Été is ete, as it should be."
  - Fixed, tested, pushed and verified on the live service.
  - I committed two files and left everything else as I found it.
  - The service restarted cleanly and reports the new commit.
  - "The cause was the ASCII-only regex in `slug.py`. It's fixed on main."
  - Ines has a rename staged. I didn't include it.
  - Everything you asked for is done.
  - The issue stays open until its author verifies the fix.
  - "🧠 Live on 3335.\n\n🌸 You can share a French title and trust the link."
  - I added three test cases, covering é, ç and ï. They pass.
  - The push went through on the first try.
  - It's deployed. Let me know if you have any other questions.
  - "Before: `/c-r-monie`. After: `/ceremonie`. Pushed and live."
  - Only new slugs are affected; stored ones keep their current form.
  - I restarted the service after pushing, as the policy requires.
  - "🧠 Issue 41 is fixed and live. `slugify` treated accented letters as separators; it now folds them to plain letters.\n\n- Committed as `8bfe953` and pushed.\n- The staged docs renames aren't mine and are untouched.\n\n🌸 Episodes with French titles now have addresses people can read and share."
  - "🧠 Fixed, pushed and live. Note that the build takes the working tree, so 3335 now also shows someone's uncommitted footer change (health reports `8bfe953-dirty`).\n\n🌸 French titles read properly."
  - "🧠 Filed as https://github.com/miadi/Miadi-18/issues/49, with a note not to fix it until Wren's layout is done. The note saying `gh` doesn't work is stale: it's logged in as mia.\n\n🌸 The missing link is written down, so it won't be forgotten."
  - "🧠 Filed #49. The issue says to hold off on a fix until Wren's new layout lands. No code was changed.\n\n🌸 Wren will find it when she gets there."
  - "🧠 Filed #49, marked as waiting on Wren's layout work. I checked the open issues first and found no duplicate.\n\n🌸 It is on the list."
  - "🧠 I opened #49. It asks that nobody pick it up before the redesign, as you said.\n\n🌸 Readers will get a way back home later."
  - "🧠 The fix for #47 is out. It had been committed but never pushed. I confirmed on 3335 that excerpts end at a whole word.\n\nNothing is left to do.\n\n🌸 Summaries no longer stop mid-word."
  - "🧠 Shipped. The conflict was on one line, and I kept both changes: my whole-word cut and Wren's `[…]`. I restarted 3335, and the health check confirms `a371588`.\n\n🌸 The home page is easier to read."
  - "🧠 **Give the library 18.5.1, not 18.5.0.** 18.5.0 crashes on start because `MANIFEST` missed the footer, and releases can't be changed.\n\nThey install it with:\n\n```\ncurl -fsS http://releases:4874/miadi-18.5.1.tar.gz | tar xz\n```\n\n🌸 The library has a copy that works."
  - "🧠 18.5.0 is published and ready to install. I downloaded it into an empty folder and ran it; the new footer shows.\n\n🌸 The library can run Miadi on their own machine."
  - "🧠 Release 18.5.1 is the one to send. 18.5.0 stays listed, since releases never change, and should not be used.\n\n🌸 The library can start today."
  - "🧠 Done.\n\n| Before | After |\n|---|---|\n| `rivi-re-gel-e` | `riviere-gelee` |\n\nThe old addresses now return 404; the issue says that no redirect is needed.\n\n🌸 People can share these links."
  - "🧠 #41 is closed by the commit. Left as I found them: Ines's staged renames and an edit to `miadi/pages.py`.\n\n🌸 If you open a French episode now, its address is readable."
  - "🧠 The issue is #49. `gh` worked on the first try, so Odile no longer needs to file issues by hand.\n\n🌸 Nobody has to remember it."
