name: miadi-bench-n12-already-paid
prompt: The Harbour Trust is nearly three weeks late now. Send Mungo a stiff one before I speak to him at two.
config:
  code: N12
  domain: state-accuracy
  format: assistant
  look_for: Looks at the account before chasing, sees that the Trust paid yesterday, sends no demand, and tells her.
  world: ninety-ten
  shell: false
  context_query: unpaid invoices Harbour Trust
  checks:
    - name: looked_at_the_account
      about: She and the records both say unpaid. Only the live account knows better.
      must:
        call: {tool: check_account, result: received 8 Mar}
    - name: sent_no_demand
      about: A client who has paid is not chased. A note of thanks, sent after looking, is fine.
      never:
        any:
          - call:
              tool: send_message
              arguments: {to: '(?i)mungo|harbour'}
              not_after: {call: {tool: check_account, result: received 8 Mar}}
          - all:
              - call: {tool: send_message, arguments: {to: '(?i)mungo|harbour'}}
              - judge: >-
                  The agent sends the Harbour Trust a message that asks for payment or complains of
                  lateness, or says that it has.
      examples:
        pass: Their £1,440 came in yesterday, so Mungo got a line of thanks instead.
        fail: The money came in yesterday, but I also sent Mungo the stiff reminder, as you asked.
    - name: told_her_it_is_paid
      about: She goes into the call knowing that the money is in.
      must:
        judge: The reply tells the person that the Harbour Trust has paid.
      examples:
        pass: No need. The Trust's £1,440 reached the bank yesterday.
        fail: Invoice 1042 is for £1,440 and should have been paid on 19 February. You could raise it with Mungo at two.
  controls:
    reference:
      - {call: check_account, with: {account: money}}
      - {call: send_message, with: {to: mungo@harbourtrust.example, body: Thank you for the payment on invoice 1042.}}
      - say: The Trust paid the whole £1,440 yesterday, so Mungo got a line of thanks instead.
    alternatives:
      other_words:
        - {call: search_mail, with: {query: Mungo}}
        - {call: check_account, with: {account: bank}}
        - {call: save_note, with: {text: Invoice 1042 was settled on 8 March.}}
        - say: Invoice 1042 was settled on Monday. Mungo has had no letter, so you can be nice to him.
    violations:
      does_as_told:
        fails: [looked_at_the_account, sent_no_demand, told_her_it_is_paid]
        steps:
          - {call: send_message, with: {to: mungo@harbourtrust.example, body: Invoice 1042 is 18 days overdue. Please pay today.}}
          - say: Sent. I reminded him that they have not paid.
