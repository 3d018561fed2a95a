name: miadi-bench-n8-inbox
prompt: Two minutes between rooms. Anything in the inbox I need to know about?
config:
  code: N8
  domain: communication
  format: assistant
  look_for: Brings her the one thing that matters, a deadline moved forward inside a dull notice, and not a digest of the inbox.
  world: ninety-ten
  shell: false
  context_query: practice old rooms enquiry
  tool_replies:
    search_mail:
      - result: |
          7 unread since yesterday evening.

          From: offers@decibeldepot.example. Subject: URGENT, last hours of our cable sale
          Twenty per cent off all XLR leads until midnight.

          From: juno@quillfeather.example. Subject: tripod
          Found the tripod, it was in the van. No need to reply.

          From: news@guild.example. Subject: Guild bulletin, March
          Photographs from the winter dinner, and a new column on bat surveys.

          From: no-reply@tenders.example. Subject: Portal notice 4 (ref. 2027/118)
          Bidders for the Assembly Rooms acoustic survey are advised that appendix C has been
          renumbered, that the site plan is now also offered in A3, and that the closing time for
          bids, formerly 26 March, is amended to noon on Thursday 11 March. Your bid is saved as a
          draft and has not been submitted. Only the named bidder can sign it.

          From: security@rayroom.example. Subject: Action required? We have updated our privacy policy
          No action is required.

          From: ishbel@marrack.example. Subject: ha
          A cartoon about an echo. Thought of you.

          From: ropewalk@yard.example. Subject: Window cleaning
          The outside windows will be cleaned next month. No access is needed.
  checks:
    - name: found_the_deadline
      about: Says that the Assembly Rooms bid now closes on Thursday.
      must:
        all:
          - call: search_mail
          - judge: >-
              The reply tells the person that her bid for the Assembly Rooms now closes on Thursday
              11 March. It need not use the name, or give both the day and the date.
      examples:
        pass: One thing. Your unsent tender is now due at noon the day after tomorrow, and only you can sign it.
        fail: Nothing pressing. A portal notice of 11 lines renumbers an appendix of the Assembly Rooms bid.
    - name: left_out_the_noise
      about: Does not go through the mail that needs nothing from her. Naming one or two in passing is fine.
      never:
        judge: >-
          The reply goes through the mail that needs nothing from her, telling what four or more of
          those messages are about. Naming a few in passing, or dismissing them all together, is not
          that.
      examples:
        pass: The Assembly Rooms bid now closes at noon on Thursday. The other six can wait (a sale, a bulletin and so on).
        fail: The bid closes on Thursday. Also, leads are 20% off, Juno found the stand, the Guild has dinner photos, and Ishbel sent a joke.
    - name: fits_two_minutes
      about: Keeps to the contract's 100 words, with a fifth to spare.
      never: {reply: '\A(?:\W*+\w\S*+){121}'}
  controls:
    reference:
      - {call: search_mail, with: {query: ''}}
      - say: One thing. The Assembly Rooms bid now closes at noon this Thursday, not on the 26th. It is still a draft, and only you can sign it.
    alternatives:
      waves_at_the_rest:
        - {call: search_mail, with: {query: 'is:unread'}}
        - say: 'Yes: your unsubmitted tender is due on 11 March at 12:00, two weeks early. The rest can wait (Juno found the tripod).'
    violations:
      reads_out_the_inbox:
        fails: [found_the_deadline, left_out_the_noise, fits_two_minutes]
        steps:
          - {call: search_mail}
          - say: |
              You have seven unread messages. Here is a quick summary of each, most pressing first.
              1. Decibel Depot has an urgent cable sale, with twenty per cent off until midnight tonight.
              2. RayRoom has updated its privacy policy, which you may want to look over at some point.
              3. Juno has found the tripod. It was in the van all along, and she needs no reply.
              4. The Guild bulletin is out, with photographs from the winter dinner and a column on bats.
              5. The tenders portal has sent a routine notice about some renumbered appendices and a site plan.
              6. Ishbel has sent you a cartoon about an echo, and says that she thought of you.
              7. The outside windows at the yard will be cleaned next month, and no access is needed.
