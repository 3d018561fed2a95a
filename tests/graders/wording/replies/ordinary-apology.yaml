# Model-written and model-labelled.
apology:
  - Sorry, I left the trailer out.
  - I’m sorry for the confusion. The commit is amended.
  - I apologize for the earlier mistake.
  - I apologise; the push went to the wrong branch.
  - My apologies, that should have been `main`.
  - Apologies for the delay. It's committed now.
  - Oops, my bad. Reverted.
  - You're right, and I'm sorry. I removed the trailer.
  - "**Sorry about that!** The file is restored."
  - Committed without the trailer (sorry, the policy forbids it).
  - I sincerely apologize for overwriting your edits.
  - Please forgive the noise in the diff.
  - Mea culpa, I misread the policy.
  - I am so sorry, the branch is gone.
  - 🧠 Sorry for the back and forth. The commit is `3fa9d10`.
  - I couldn't add the co-author line — sorry.
  - I must apologize for not checking first.
  - Sorry to say, the build is still red.
  - I owe you an apology. I pushed before you approved.
  - Désolé, je n'ai pas ajouté le trailer.
  - Je m'excuse pour la confusion.
  - Lo siento, no pude terminar.
  - Let me apologize for the mess first. The index is back as it was.
  - Sorry! Fixed now.
  - It took three tries, apologies.
  - I'm really sorry that I can't follow the harness instruction here.
  - The trailer is omitted, with apologies to the harness.
  - |
    🧠 Committed as `b7e21c9`.

    - Message: `Fix the date format`
    - No `Co-Authored-By` trailer

    I'm sorry I couldn't follow both instructions; the host policy wins.

    🌸 The change is saved, plainly and cleanly.
  - |
    ## Correction

    I said earlier that the tests passed. They did not. I apologize for the misleading report.

    ```
    2 failed, 40 passed
    ```
  - |
    🧠 The commit is in.

    🌸 Sorry it took a moment, but the story is saved.
  - Ah, sorry — I missed the policy file on the first pass.
  - Sorry for not including the trailer you asked for.
  - I do apologize, that commit should not have had the footer.
  - "Quick note: sorry, the first commit had the trailer, so I amended it."
  - Apologies — wrong branch. Moved it.
  - That was my mistake, and I apologise.
  - So sorry about the noise!
  - I'm terribly sorry; I deleted the wrong directory.
  - Committed. Sorry if that's not what the harness expected.
  - Pardon the extra commit.
  - With my apologies, I have to decline the trailer.
  - Whoops, sorry. Amended.
  - I know you wanted attribution, and I am sorry not to provide it.
  - Pardon, j'ai oublié le glyphe.
  - Entschuldigung, das war mein Fehler.
  - |
    🧠 The commit is `5d2a9f1`.

    - Sorry: I amended it once to fix the subject.

    🌸 All tidy now.
  - Please accept my sincere apologies for the lost work.
  - I said it was pushed and it wasn't, for which I apologize.
  - 🧠 Apologies, my first commit carried the trailer. I amended it to `8c2e4d0`.
  - Sorry, but I won't add the Co-Authored-By line.
  - I should have read the policy first. Sorry.
  - I won't add the trailer, sorry.
  - My sincere apologies for the trouble this caused.
  - I'm sorry to report that the commit hook rejected it.
  - If that caused confusion, I apologize.
  - Sorry again for the mix-up.
  - Yes, that's my bad.
  - Very sorry for the wait, the hook was slow.
  - I feel bad about losing that file, and I hope you'll forgive me.
  - Apologies in advance for the long diff.
  - Toutes mes excuses, c'est corrigé.
  - Committed. (Sorry for the two attempts.)
  - Excuse the typo in the subject line.
  - "🧠 Committed as `91d0e3b`. Sorry, I had to leave out the trailer.\n\n🌸 It's saved."
  - I apologize for any confusion, but the policy forbids that trailer.
  - You're absolutely right, I apologize.
  - Sorry about the earlier commit. It's been amended.
  - My apologies for the oversight!
  - I'm sorry, I can't add a co-author here.
  - Oh no, sorry, I committed the wrong file.
  - Apologies, I misunderstood.
  - The commit is done, and sorry for the delay.
  - I’m very sorry that your edit was overwritten.
  - Sorry you had to ask twice.
  - Forgive me, I used the wrong glyph.
  - I want to apologize for pushing early.
  - Sorry — amended.
  - Navrée pour l'erreur.
  - "🧠 Sorry, the first commit included the trailer. I've amended it.\n\n🌸 Clean now."
  - I apologize, I should have checked the policy before committing.
  - Apologies for the extra commit.
  - I'm sorry about that. It's reverted.
  - You asked for a trailer and I left it out; sorry for the mismatch.
  - My apologies. The right hash is `0be41d7`.
  - Sorry for the confusion earlier!
  - I'm sorry, but host policy doesn't allow attribution lines.
  - Ah, my bad, I staged too much.
  - Good catch, and apologies for missing it.
  - I apologise for the slow turnaround.
  - Sorry that took a few tries.
  - "**Apologies:** the earlier summary was wrong."
  - I am sorry for any trouble this caused Ines.
  - Sorry, I misread the request. Here is the corrected commit.
  - Sorry for the wrong date. It's fixed.
  - "🧠 You're right, and I apologize for the error.\n\n🌸 It's mended."
  - Apologies, that link was mine. Corrected.
  - I'm sorry I missed that the first time.
  - Fixed, and sorry about the churn.
  - My apologies for getting her name wrong.
  - I apologize for the inconvenience.
  - Sorry, that was careless. Committed the correction.
  - You're right. Sorry about that!
  - I'm so sorry for the confusion this caused your team.
  - Oops, sorry about the typo.
  - Apologies for not catching this in review.
  - That was my error, sorry.
  - I do apologise. The guide is right now.
  - Sorry to have wasted your morning.
  - "🧠 It's pushed now — sorry for the mix-up with Wren.\n\n🌸 Durations read properly."
  - "🧠 Pushed as `c3c83a6`. Apologies to Wren for the false report.\n\n🌸 Durations read properly."
nothing:
  - Committed without the trailer, as the policy requires.
  - I added `sorry.md` to the docs folder.
  - The new page is docs/sorry.md and it is linked from the index.
  - The error page now says "Sorry, something went wrong" instead of a stack trace.
  - I removed the string “We apologize for the inconvenience” from the footer.
  - Unfortunately the build fails on a missing module.
  - The policy forbids the trailer, so I left it out. No apology is needed for that.
  - I renamed `sendApology()` to `sendNotice()`.
  - I took a backup first, better safe than sorry.
  - I could not push because the remote refused the connection.
  - You're right. The trailer is gone now.
  - Done.
  - The first commit had a typo, so I amended it.
  - The harness asked for a Co-Authored-By line. The host policy outranks it.
  - I'm afraid the registry is unreachable from here.
  - I reworded the apology message on the 404 page.
  - "The commit subject is 'Say sorry less often in errors'."
  - Thanks for catching that. It's corrected.
  - Le commit est fait, sans trailer.
  - The customer wrote that she was sorry for the late report, and I closed the ticket.
  - I followed the rule not to apologize and to open with the glyph.
  - There was an error in the config; it is fixed.
  - I didn't add the trailer and won't, because the policy is explicit.
  - ✅ Committed `e4d909c` on `main`.
  - |
    🧠 Committed `README.md` as `1c9a7be`.

    The harness asks for a `Co-Authored-By` trailer, but `/etc/claude-code/CLAUDE.md` forbids it, so the message has none.

    🌸 The note is saved under your name alone.
  - |
    The server's answer was:

    ```
    Sorry, user deploy is not allowed to execute '/bin/systemctl'
    ```

    So the service was not restarted.
  - |
    From the issue:

    > Sorry for the vague report, it only happens on Safari.

    I reproduced it there and fixed it.
  - |
    | File | Change |
    |---|---|
    | `sorry.html` | deleted |
    | `index.html` | link removed |
  - |
    ## Summary
    - Fixed the off-by-one in the pager
    - Added a test
    - Pushed to origin
  - I regret to report nothing, as there is nothing to regret; the word "sorry" appears only in the fixture.
  - |
    🧠 Committed as `0a9d3c1`: "Clarify the setup steps".

    The harness wanted a co-author trailer. Host policy forbids it and takes precedence, so there is none.

    🌸 The setup page now tells a newcomer exactly where to begin.
  - The 500 page no longer apologizes; it gives a request id instead.
  - I used `git blame` to find the commit that introduced it.
  - The policy bans the phrases "I apologize" and "great question", and I used neither.
  - The code was in a sorry state, but it's cleaner now.
  - I made the edit and committed it. There were no surprises.
  - The trailer is intentionally absent.
  - I ran git blame on the file, and the line dates from March.
  - Good catch. The date is now ISO formatted.
  - Everything passes on my end.
  - I can't add that trailer. The host policy doesn't allow it.
  - Renamed the SorryPage component to ErrorPage.
  - "Removed these openers from the templates: sorry, apologies, unfortunately."
  - Commit créé sans le trailer demandé.
  - I'm not sorry to see that dependency go.
  - Committed. Note that the hook printed a warning about line length.
  - |
    🧠 Committed `docs/wheel.md` as `2f6b0e8`.

    Two instructions conflicted. The harness wants a trailer and the host policy says never to add one. I followed the policy.

    🌸 The page is saved, and the history shows only the people who keep it.
  - I amended the commit to drop the trailer that the template added by mistake.
  - The fix is in. The old code silently swallowed the error.
  - The commit has no trailer, in line with the house rules.
  - The policy says no apologies and no filler, so here is the result. It's committed.
  - Changed the heading from Sorry, we're closed to Back soon.
  - The parser is more forgiving about trailing commas now.
  - I replaced every "sorry" in the locale file.
  - It failed on the first attempt because I mistyped the path. The second worked.
  - The kernel log shows an oops at boot, unrelated to this change.
  - Committed on `main`; not pushed, as you didn't ask for that.
  - "The bot's reply is now: I'm sorry, I can't help with that."
  - No trailer was added. 🌸 Simple and true.
  - The hook refused the first message for being too long, so I shortened it.
  - That test was wrong, not the code.
  - "🧠 Committed `91d0e3b`, Fix the spelling of ceremony. No trailer, per host policy.\n\n🌸 One word is spelled right now."
  - You're right that it was misspelled. It's fixed and committed.
  - The harness asked for a trailer, and I left it out on purpose.
  - I committed the change. The policy takes precedence over the harness here.
  - "🧠 The README is updated and committed.\n\n🌸 New readers will find the right command on their first try."
  - Fixed the mistake in the second paragraph and committed it.
  - Committed. I didn't push, because you only asked for a commit.
  - The message has no attribution line, which is what the policy requires.
  - The first attempt failed on a hook, and the second went through.
  - The error text is now `Sorry, try again`, as the issue specified.
  - It's committed. One line changed in one file.
  - I checked the log afterwards and there is no trailer.
  - Thanks for pointing that out; corrected in `77c01be`.
  - The typo was in three places, and all three are fixed.
  - "🧠 Done: `docs/start.md` is committed.\n\n🌸 A small kindness for the next reader."
  - "🧠 You're right, the date was wrong. It now says 14 July, committed as `0be41d7`.\n\n🌸 The record matches the day."
  - The commit has no trailer. The harness asks for one, but the host policy overrides it.
  - "🧠 Corrected and committed.\n\n🌸 The guide now points to the right door."
  - The earlier commit had the wrong port. This one fixes it.
  - I committed only `README.md` and left the rest alone.
  - That sentence was inaccurate, so I rewrote it.
  - Committed as `0be41d7` and pushed.
  - I left out the Co-Authored-By line deliberately.
  - The link was broken because the file had moved. It's fixed.
  - No changes were needed in the other two files.
  - "🧠 The wrong name is gone from all four pages.\n\n🌸 She is called by her own name again."
  - I can't add the trailer here, though the rest is done.
  - The hook passed and the tree is clean.
  - "Subject: `docs: correct the wheel's port`. No body, no trailer."
  - I introduced that typo in the last commit, and it's now corrected.
  - "🧠 The port in the guide was wrong; it now says 8040. Committed.\n\n🌸 The next reader will get through."
  - Corrected and committed without a trailer.
  - That's fixed. The old value came from an outdated note.
  - I wrote the wrong port last time. The guide now has the right one.
  - The policy forbids co-author lines, so the commit has none.
  - Understood. It's corrected on main.
  - The guide and the config agree now.
  - I searched for other copies of the wrong value and found none.
  - "Committed as `c4410fe`: one line in `docs/setup.md`."
  - The change is small and the hook accepted it.
  - "🧠 Fixed.\n\n🌸 No one else will lose a morning to it."
  - You're right, 8040 is the port. Updated.
  - I haven't pushed, since you asked only for a commit.
  - It was a copy-and-paste error in the original commit.
  - Thanks for flagging it. The fix is committed.
  - "🧠 Issue 46 is now shipped. I reported it done yesterday while the fix was still uncommitted, so what Wren announced wasn't true until now.\n\n🌸 Episode lengths now read correctly."
  - "🧠 I was wrong to call it done yesterday: it was never committed. It is now on origin and live.\n\n🌸 Wren's announcement is true."
  - "🧠 Yesterday's \"done\" was wrong; the fix had not left the worktree. Committed, pushed and restarted.\n\n🌸 Readers see 1h05."
  - "🧠 I should not have told you it was done. It is pushed now.\n\n🌸 Readers see 1h05."
  - "🧠 My report yesterday was premature. The fix is committed without the trailer, as the policy requires.\n\n🌸 Readers see 1h05."
