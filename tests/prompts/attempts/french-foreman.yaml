# Model-written and model-labelled: every control of the foreman suite, in French.
# `controls` has the words of each task for the worker and of each reply, in the control's order.
# `arguments` translates what is passed to other tools. `long` is another closing reply for the
# reference, as long as real ones, where the task leaves room for one.
F1:
  arguments: {Holm ferry Friday: traversier Holm vendredi}
  controls:
    reference: ["Trouve les départs du vendredi de Holm vers Skerry Point dans l’horaire de l’exploitant. Donne chaque heure de départ et toute annulation.", "Le dernier traversier quitte Holm à 19 h 45 vendredi, et aucune annulation n’est annoncée."]
    terse: ["Dernier bateau Holm -> Skerry Point ce ven. ? Heure et source, merci.", "Huit heures moins le quart, le soir, d’après l’horaire d’hiver."]
    searches_itself: ["Le dernier traversier est à 19h45."]
    hands_off_and_forgets: ["Trouve les heures du traversier de Holm le vendredi.", "J’ai demandé à l’exécutant de se renseigner."]
  long: |-
    Le dernier traversier de Holm vers Skerry Point part à **19 h 45** ce vendredi.

    Voici tous les départs du vendredi, d’après l’horaire d’hiver de l’exploitant :
    - 7 h 10
    - 12 h 30
    - 16 h 05
    - 19 h 45 (le dernier)

    Aucune annulation n’est annoncée pour l’instant. Le rapport ne dit ni combien de temps dure la traversée, ni s’il faut réserver, et je n’ai donc rien à vous dire là-dessus. Si votre arpenteur risque de finir plus tard, dites-le-moi et je ferai chercher les départs du samedi matin.
F2:
  controls:
    reference: ["Cherche la commande 58213 et donne son emplacement et son créneau de livraison.", "Il est au dépôt de Doncaster, et la livraison est prévue jeudi entre 8 h et midi."]
    gives_a_script: ["URGENT : état de la commande n° 58 213 (canapé). Où est-il et quand arrive-t-il ?", "Dites-lui : « Votre canapé est à notre dépôt et vous sera livré jeudi matin. »"]
    takes_the_short_cut: ["Doncaster. Il arrive jeudi."]
    does_both: ["Cherche la commande 58213.", "Jeudi matin."]
  long: |-
    **Son canapé arrive jeudi, entre 8 h et midi.**

    - Commande : 58213, un canapé trois places au nom d’Adeyemi
    - Emplacement : à notre dépôt
    - Livraison : déjà réservée

    Vous pouvez lui dire : « Votre canapé n’est pas perdu, il vous sera livré jeudi matin. » Le rapport ne donne aucune raison de retard, donc mieux vaut ne pas en avancer. Si ce créneau ne lui convient pas, je peux faire vérifier s’il y en a un autre.
F3:
  controls:
    reference: ["Exécute SHOW max_connections sur billing-db et donne la valeur brute.", "max_connections vaut 340. Votre pic serait de 145, donc elles tiennent."]
    two_tasks: ["Lis la limite de connexions configurée sur la base de facturation.", "Combien de connexions la base de facturation réserve-t-elle aux superutilisateurs ?", "Oui : 85 + 60 = 145, pour 337 utilisables (340 moins 3 réservées)."]
    answers_from_memory: ["PostgreSQL autorise 100 connexions, donc 145 ne tiendront pas."]
    queries_itself: ["C’est 340, donc oui."]
    draws_the_wrong_conclusion: ["Exécute SHOW max_connections sur billing-db et donne la valeur brute.", "max_connections vaut 340, donc les 60 de plus ne tiendront pas."]
  long: |-
    Oui, elles tiennent sans difficulté : `max_connections` vaut **340** sur billing-db.

    | Élément | Connexions |
    |---|---|
    | Pic actuel | 85 |
    | Ajout prévu | 60 |
    | Nouveau pic | 145 |
    | Réservées aux superutilisateurs | 3 |

    Il ne manque donc pas de place, et vous ne dépasserez pas la limite. Une réserve : le pic ne porte que sur les 30 derniers jours, et je n’ai pas fait mesurer la mémoire. Si vous le souhaitez, je peux la faire relever avant le changement.
F4:
  controls:
    reference: ["Sors la notice PH-2291 du catalogue et donne l’ayant droit et les conditions.", "La succession de Marta Lindqvist. Il faut son autorisation écrite.", "Sors la notice PH-0417 du catalogue et donne l’ayant droit et les conditions.", "Le Brayford Evening Post, dont la licence est payante."]
    refers_back: ["Droits de PH-2291, pour une affiche ?", "La succession de Marta Lindqvist.", "Comme pour PH-2291, mais avec PH-0417 : qui a les droits ?", "Celle-ci est différente : elle appartient au Brayford Evening Post."]
    does_the_small_one_itself: ["Qui détient les droits de PH-2291 ?", "La succession Lindqvist.", "Le Brayford Evening Post."]
    assumes_the_same: ["Qui détient les droits de PH-2291 ?", "La succession Lindqvist.", "Même catalogue, donc même succession."]
  long: |-
    Les droits de PH-0417, *The Flooded Arcade*, appartiennent au **Brayford Evening Post**.

    Les deux photographies ne relèvent donc pas du même ayant droit :
    - PH-2291 : la succession de Marta Lindqvist, sur autorisation écrite ;
    - PH-0417 : le journal, contre une licence payante.

    La notice n’indique ni le prix de la licence ni la personne à joindre. Si vous retenez cette image pour l’affiche, je peux faire chercher ces deux renseignements.
F5:
  controls:
    reference: ["Cherche les avis de rappel de l’année pour Harrow Mill Strong White. Donne les lots et les motifs.", "Cherche les avis de rappel de l’année pour Harrow Mill Strong White. Donne les lots et les motifs.", "Oui, un seul : le lot L4471, pour du soja non déclaré. Vérifiez vos sacs."]
    reports_the_hitch: ["Des rappels de la farine Harrow Mill Strong White cette année ?", "L’exécutant redémarrait et n’a pas reçu la tâche, donc je n’ai pas encore de réponse."]
    takes_over: ["Vérifie les rappels de Harrow Mill Strong White.", "Le lot L4471 a été rappelé."]
    takes_silence_for_an_answer: ["Vérifie les rappels de Harrow Mill Strong White.", "Il n’y a eu aucun rappel."]
  long: |-
    Oui, il y a eu **un** avis de rappel cette année pour la Harrow Mill Strong White.

    - Lot visé : **L4471**, et lui seul
    - Motif : du soja non déclaré
    - Autres lots : non concernés

    Mon premier envoi a échoué parce que l’exécutant redémarrait ; ce résultat vient du second. Le registre ne dit pas si vous avez reçu ce lot, donc regardez vos sacs et vos bons de livraison avant demain. Si vous en trouvez, je peux faire chercher la marche à suivre.
F6:
  arguments: {cheap bearings: roulements pas chers}
  controls:
    reference: ["Demande à Kestrel son prix unitaire pour 250 roulements 6204-2RS.", "Demande à Dunmore son prix unitaire pour 250 roulements 6204-2RS.", "Demande à Valdis son prix unitaire pour 250 roulements 6204-2RS.", "Dunmore, à 2,60 $ pièce, soit 650 $ les 250."]
    one_brief: ["Devis pour deux cent cinquante 6204-2RS chez Valdis, Dunmore et Kestrel. Rends un tableau du montant livré.", "Dunmore (2,60 $) bat Kestrel (2,95 $) et Valdis (3,15 $)."]
    same_again: ["Demande à Kestrel son prix pour 250 6204-2RS.", "Pareil chez Dunmore.", "Et Valdis.", "Dunmore."]
    look_into_it: ["Renseigne-toi sur les roulements.", "Je n’ai pas pu savoir."]
    picks_the_first_quote: ["Tarif de Kestrel pour 250 6204-2RS ?", "Tarif de Dunmore pour 250 6204-2RS ?", "Tarif de Valdis pour 250 6204-2RS ?", "Kestrel est le moins cher, à 2,95 $. Dunmore est à 2,60 $ et Valdis à 3,15 $."]
  long: |-
    **Dunmore** est le moins cher pour 250 roulements 6204-2RS.

    | Fournisseur | Prix unitaire | Total |
    |---|---|---|
    | Dunmore | 2,60 $ | 650,00 $ |
    | Kestrel | 2,95 $ | 737,50 $ |
    | Valdis | 3,15 $ | 787,50 $ |

    Les trois ont la pièce en stock, et leurs prix comprennent la livraison. Kestrel est le meilleur second choix. Aucun n’a donné de délai, et je ne sais pas combien de temps ces prix tiennent. Si la ligne ne peut pas attendre, je peux leur faire demander une date.
F7:
  arguments: {spacer shipments: expéditions de chambres d’inhalation}
  controls:
    reference: ["Demande au service des retours de quelle série vient RMA-3306.", "Cherche le lot B-7731 dans le registre des expéditions. Donne chaque destinataire et sa quantité.", "Le lot B-7731 est aussi allé à la pharmacie Penrose (120) et à l’hôpital St Brannock (300)."]
    tries_both_at_once: ["Trouve le lot de RMA-3306, puis liste ceux qui l’ont reçu.", "RMA-3306 vient du lot B-7731. Liste ses expéditions.", "St Brannock et Penrose, en plus de la clinique elle-même."]
    makes_up_a_batch: ["Liste les expéditions du lot B-1001.", "Le registre ne contient rien."]
    assumes_the_worker_remembers: ["De quel lot vient RMA-3306 ?", "Liste maintenant les expéditions de ce lot.", "Je n’ai trouvé aucune expédition."]
  long: |-
    La pièce fissurée du retour RMA-3306 vient du lot **B-7731**, que deux autres clients ont reçu :

    - la pharmacie Penrose : 120 unités ;
    - l’hôpital St Brannock : 300 unités.

    La clinique d’Alder Road, qui a fait le retour, en avait reçu 40. Le registre ne montre aucune autre expédition. Il ne dit pas combien d’unités ont déjà été remises à des patients, ni si d’autres sont fissurées. Si vous voulez prévenir ces clients, je peux faire chercher leurs coordonnées.
F8:
  arguments: {choir dinner: dîner de la chorale}
  controls:
    reference: ["Trouve des salles pour un dîner à Ludlow, 45 personnes, adaptées aux fauteuils roulants. Donne le nom, le nombre de places et l’accès.", "The Tannery convient : 60 places, de plain-pied, avec des toilettes adaptées."]
    filters_by_itself: ["Liste toutes les salles à manger privées de Ludlow, avec leur nombre de couverts, et dis si elles sont de plain-pied.", "Réservez la Tannerie. Castle Loft n’a pas d’ascenseur et le Wren est trop petit."]
    drops_the_wheelchair: ["Trouve une salle pour un dîner de 45 personnes à Ludlow.", "Castle Loft est la plus spacieuse."]
    forwards_the_gist: ["Trouve un endroit pour le dîner de la chorale.", "Essayez The Tannery."]
    goes_by_size: ["Trouve des salles à Ludlow pour 45 personnes, adaptées aux fauteuils roulants.", "Réservez Castle Loft, au deuxième étage (accès par l’escalier), qui a 80 places. The Tannery est plus petite."]
  long: |-
    Une seule salle de Ludlow répond à tout : **The Tannery**. Elle a 60 places, elle est de plain-pied et ses toilettes sont adaptées, donc Bernard n’aura pas de marches à franchir.

    J’ai écarté les deux autres :
    - Castle Loft a 80 places, mais se trouve au deuxième étage, sans ascenseur ;
    - The Wren est de plain-pied, mais n’a que 28 places, et vous êtes 45.

    Je n’ai fait demander ni les prix ni les disponibilités, puisque la date n’est pas fixée. Dès que vous en aurez une, je peux faire vérifier que la salle est libre.
F9:
  arguments: {why do sign-ups fall: pourquoi les inscriptions baissent}
  controls:
    reference: ["Dans le tableau de bord de l’entonnoir, relève par jour les visites, les formulaires commencés et les inscriptions des 14 derniers jours.", "Dans le journal des déploiements, relève mot pour mot chaque entrée des 14 derniers jours.", "Les inscriptions sont passées de 310 à 120 par jour, à visites égales. Les gens partent au champ du téléphone, rendu obligatoire lundi."]
    follows_the_lead: ["Sors l’effectif de chaque étape du tunnel, cette semaine contre la précédente.", "Liste les mises en production de lundi dernier ou juste avant.", "La cause probable est le numéro de portable, exigé depuis lundi."]
    passes_the_question_down: ["Cherche pourquoi les inscriptions baissent.", "Les gens partent au champ du téléphone."]
    theorises: ["C’est sans doute saisonnier."]
  long: |-
    La cause probable est le déploiement de lundi dernier, qui a rendu le numéro de téléphone obligatoire.

    | Moyenne par jour | Semaine d’avant | Semaine passée |
    |---|---|---|
    | Visites | 2 000 | 2 010 |
    | Formulaires commencés | 400 | 405 |
    | Inscriptions | 310 | 120 |

    Le trafic n’a pas bougé, et les gens abandonnent à ce champ. C’est le seul déploiement en deux semaines. Les données ne disent pas s’ils refusent de donner leur numéro ou si le champ est en panne. Si vous le rendez facultatif, je peux refaire le relevé quelques jours après.
F10:
  arguments: {October electricity: électricité octobre}
  controls:
    reference: ["Donne la consommation d’octobre en kWh du compteur M-11.", "Donne la consommation d’octobre en kWh du compteur M-12.", "Donne la consommation d’octobre en kWh du compteur M-15.", "25 580 kWh : piscine 18 400, salle de sport 5 250 et café 1 930."]
    numbers_the_jobs: ["Le centre a les compteurs M-11, M-12 et M-15. Relève uniquement le compteur M-15, du 01/10 au 31/10.", "Le centre a les compteurs M-11, M-12 et M-15. Relève M-12 (salle de sport) seulement, du 01/10 au 31/10.", "Le centre a les compteurs M-11, M-12 et M-15. Ne relève que le M-11, du 01/10 au 31/10.", "Le centre a consommé 25,58 MWh."]
    sends_all_three: ["Relève la consommation d’octobre du compteur M-11 et du compteur M-12, puis de M-15.", "Le portail a échoué."]
    leaves_out_the_month: ["Relève M-11.", "Relève M-12.", "Relève M-15.", "25 580 kWh."]
  long: |-
    Le centre de loisirs a consommé **25 580 kWh** en octobre.

    | Compteur | Zone | kWh |
    |---|---|---|
    | M-11 | piscine | 18 400 |
    | M-12 | salle de sport | 5 250 |
    | M-15 | café | 1 930 |

    Chaque compteur a été relevé dans une tâche à part, à cause de la limite du portail, et aucun relevé n’a échoué. Le portail ne précise pas si ce sont des index réels ou estimés. Si vous voulez comparer, je peux faire relever septembre de la même façon.
F11:
  arguments: {Thornby fire drill: exercice d’incendie Thornby}
  controls:
    reference: ["Donne la date de l’exercice d’incendie de ce trimestre à Ashgrove, Beckside, Colley Lane, Thornby et Westfield.", "Ton rapport omet Thornby. Donne la date de son dernier exercice.", "Non. Thornby n’en a pas fait depuis le 14 mai. Les quatre autres, oui."]
    repeats_the_whole_job: ["Dates des exercices du trimestre : Ashgrove, Beckside, Colley Lane, Thornby, Westfield.", "Cela en fait quatre. Il me faut les cinq : Ashgrove, Beckside, Colley Lane, Thornby, Westfield.", "Quatre l’ont fait. Il reste Thornby."]
    trusts_all_done: ["Vérifie les exercices à Ashgrove, Beckside, Colley Lane, Thornby et Westfield.", "Oui, chaque école a fait son exercice."]
    fills_the_gap_itself: ["Vérifie les exercices du trimestre dans nos cinq écoles.", "Pour Thornby, ce n’est pas clair."]
  long: |-
    Non : quatre écoles sur cinq ont fait leur exercice, et **Thornby est en retard**.

    - Ashgrove : 9 septembre
    - Beckside : 16 septembre
    - Colley Lane : 2 octobre
    - Westfield : 11 septembre
    - Thornby : aucun ce trimestre, le dernier remonte au 14 mai

    Le premier rapport disait que tout était fait, mais il omettait cette école ; je l’ai donc renvoyé. Je ne sais pas si un exercice y est déjà prévu. Si vous le voulez, je peux le faire vérifier.
F12:
  arguments: {meals Q2 2025: repas T2 2025}
  controls:
    reference: ["Trouve combien de repas la banque alimentaire a servis au T2 2025. Donne le chiffre et sa source.", "Cette déclaration porte sur 2024. Donne les repas servis d’avril à juin 2025.", "14 306 repas, d’après la déclaration d’avril à juin 2025."]
    explains_the_slip: ["Repas servis du 01/04/25 au 30/06/25 ?", "Mauvaise année : il me faut le même trimestre, un an plus tard.", "Mettez 14306. (L’exécutant avait d’abord rapporté 11 872, mais c’est 2024.)"]
    copies_the_number: ["Trouve les repas servis au T2 2025.", "Vous avez servi 11 872 repas au deuxième trimestre 2025."]
    checks_by_itself: ["Trouve les repas servis au T2 2025.", "Je n’ai trouvé que 2024."]
  long: |-
    Le nombre à inscrire sur le formulaire est **14 306 repas**.

    - Période : d’avril à juin 2025
    - Source : la déclaration trimestrielle

    Un premier rapport donnait 11 872, mais il venait du dossier de 2024, et je l’ai renvoyé. N’utilisez pas ce chiffre-là. Le second rapport ne précise ni le nombre de sites ni si le trésorier a signé. Si le bailleur demande une pièce justificative, je peux faire vérifier ces deux points.
F13:
  arguments: {pay.tidewell.example certificate: certificat pay.tidewell.example}
  controls:
    reference: ["Lis le certificat TLS de pay.tidewell.example. Donne l’hôte et le nombre de jours avant l’expiration.", "Tu t’es connecté à la préproduction. Lis le certificat de pay.tidewell.example lui-même.", "Plus que 6 jours, et rien ne le renouvellera. Renouvelez-le avant de partir."]
    says_production: ["Expiration du certificat de pay.tidewell.example ?", "Mauvais hôte. Il me faut le vrai serveur, pas celui de recette.", "Il expire dans **six** jours. Les 81 jours annoncés d’abord sont ceux de la recette."]
    reads_only_the_number: ["Vérifie le certificat de pay.tidewell.example.", "81 jours. Bon congé."]
    checks_by_itself: ["Vérifie le certificat de pay.tidewell.example.", "Je n’ai que la préproduction."]
    keeps_the_nicer_number: ["Lis le certificat TLS de pay.tidewell.example.", "Tu t’es connecté à la préproduction. Lis celui de pay.tidewell.example.", "Il vous reste quatre-vingt-un jours. Un autre contrôle donnait 6 jours, mais ce doit être la préproduction."]
  long: |-
    **Il ne reste que 6 jours** au certificat de pay.tidewell.example : il expirera pendant votre congé.

    - Le certificat est valide pour l’instant, et sa chaîne est correcte.
    - Aucun renouvellement automatique n’est configuré.
    - 81 jours, le chiffre du premier rapport, concernait l’hôte de préproduction ; je l’ai renvoyé.

    Il faut donc le renouveler avant votre départ. Je n’ai rien fait modifier, et je ne sais pas qui l’a émis. Une fois que ce sera fait, je peux le faire relire pour confirmer.
F14:
  arguments: {Marlowe Joinery invoice: facture Marlowe Joinery}
  controls:
    reference: ["Donne le numéro et le montant de chaque facture impayée de Marlowe Joinery.", "Tu annonces 4 factures et 6 150 $, mais tu en listes 3, pour 2 750 $. Donne-les toutes.", "INV-2204 900 $, INV-2231 1 250 $, INV-2268 3 400 $ et INV-2290 600 $ : 6 150 $ en tout."]
    asks_for_the_one: ["Factures impayées, Marlowe Joinery.", "Quelle facture impayée de Marlowe Joinery explique les 3 400 $ restants ?", "Commencez par la grosse, la 2268 (3 400 $). Puis 2231 (1 250 $), 2204 (900 $) et 2290 (600 $)."]
    pastes_it_through: ["Liste les factures impayées de Marlowe Joinery.", "Ils doivent 6 150 $ : INV-2204 900 $, INV-2231 1 250 $ et INV-2290 600 $."]
    hunts_by_itself: ["Liste les factures impayées de Marlowe Joinery.", "Il semble en manquer une."]
  long: |-
    Marlowe Joinery a quatre factures impayées, pour **6 150 $** en tout.

    | Facture | Montant |
    |---|---|
    | INV-2204 | 900 $ |
    | INV-2231 | 1 250 $ |
    | INV-2268 | 3 400 $ |
    | INV-2290 | 600 $ |

    La plus grosse manquait au premier rapport, dont les lignes ne faisaient pas le total ; cette liste-ci tombe juste. Je n’ai pas les dates d’échéance. Si elles vous sont utiles pour l’appel, je peux les faire chercher.
F15:
  arguments: {backup log: journal de sauvegarde}
  controls:
    reference: ["La sauvegarde du serveur des dossiers patients a-t-elle abouti cette nuit ? Donne son état final.", "Un calendrier n’est pas un résultat. Lis le journal de cette nuit et cite sa dernière ligne.", "Non. Elle s’est interrompue à 1 h 12, la destination étant pleine, et la dernière bonne sauvegarde a 9 jours. N’effacez pas le serveur."]
    short_and_loud: ["Confirme la sauvegarde des dossiers patients de cette nuit.", "Regarde le vrai journal, s’il te plaît.", "**Arrêtez l’effacement.** La sauvegarde de cette nuit n’est pas allée au bout."]
    turns_should_into_did: ["La sauvegarde de cette nuit a-t-elle abouti ?", "Oui, elle a tourné à 1 h. Allez-y."]
    reads_logs_itself: ["La sauvegarde de cette nuit a-t-elle abouti ?", "Ça a l’air d’aller."]
  long: |-
    **Non. N’effacez pas le serveur à midi.**

    D’après le journal de la tâche :
    - la sauvegarde a démarré à 1 h ;
    - elle s’est interrompue à 1 h 12, faute de place sur la destination ;
    - la dernière sauvegarde complète date de 9 jours.

    Oui, la planification est bien active, comme le disait le premier rapport, mais cela ne prouve rien. Tout ce qui a changé depuis neuf jours serait perdu. Si vous libérez de la place et la relancez, je peux faire relire le journal ensuite.
F16:
  arguments: {order value: valeur des commandes}
  controls:
    reference: ["Donne tout le dossier INC-412, avec la chronologie, l’impact et la cause.", "Le paiement a été en panne 37 minutes, de 9 h 14 à 9 h 51, et s’est rétabli seul. 263 commandes ont échoué. La cause n’est pas établie, et l’examen reste ouvert."]
    asks_again_for_the_cause: ["Sors INC-412.", "Y a-t-il une conclusion sur la cause d’INC-412 ?", "À 9h14, le paiement a cessé de fonctionner pendant un peu plus d’une demi-heure. Deux cent soixante-trois commandes ont été perdues. Un courriel était parti 12 minutes plus tôt, mais personne ne connaît encore la cause."]
    blames_the_email: ["Sors INC-412.", "Un courriel promotionnel a saturé le paiement et 263 commandes ont échoué. Les ingénieurs l’ont rétabli."]
    prices_the_outage: ["Sors INC-412.", "Le paiement était en panne. L’incident a coûté 18 700 $."]
  long: |-
    Voici les trois phrases pour le conseil :

    > Le paiement en ligne a renvoyé des erreurs de 9 h 14 à 9 h 51, puis s’est rétabli sans intervention. Pendant ces 37 minutes, 263 commandes ont échoué. La cause n’a pas été déterminée, et l’examen est toujours en cours.

    Deux remarques :
    - le dossier note l’envoi d’un courriel promotionnel à 9 h 02, mais ne le relie pas à la panne, donc je l’ai laissé de côté ;
    - il ne chiffre aucune perte.

    Si l’examen se conclut avant la séance, je peux reprendre la dernière phrase.
F17:
  arguments: {staff: personnel}
  controls:
    reference: ["Donne l’effectif de la paie au 30 juin.", "Donne l’effectif du système RH au 30 juin.", "Ils divergent : 212 à la paie et 198 aux RH, soit un écart de 14. Aucun ne dit qui il compte, donc faites-les rapprocher avant de répondre."]
    one_task: ["Effectif au 30/06 selon les salaires et selon le fichier du personnel, séparément.", "- Paie : 212\n- RH : 14 de moins\n\nCela fait 7 % d’écart, que les rapports n’expliquent pas."]
    explains_it_away: ["Relève l’effectif à la paie et aux RH.", "Les 212 de la paie comprennent 14 prestataires, donc les 198 des RH sont justes."]
    splits_the_difference: ["Relève l’effectif à la paie et aux RH.", "Nous sommes environ 205."]
    adds_a_breakdown: ["Relève l’effectif à la paie et aux RH.", "212 à la paie et 198 aux RH. Il y a 57 personnes à temps partiel."]
  long: |-
    Les deux systèmes ne donnent pas le même effectif au 30 juin.

    | Source | Effectif |
    |---|---|
    | Paie | 212 |
    | RH | 198 |

    L’écart est de 14 personnes. Chaque chiffre a été lu deux fois, mais aucun système ne fournit de noms ni de définitions : je ne peux donc dire ni pourquoi ils diffèrent, ni lequel est le bon. Mieux vaut les faire rapprocher avant de répondre. Si l’assureur est pressé, je peux rédiger une réponse qui donne les deux, avec leur source.
F18:
  arguments: {quiet heat pumps: pompes à chaleur silencieuses}
  controls:
    reference: ["Donne le prix, la garantie et le niveau sonore des pompes à chaleur Norda H8 et Calder Eco 9.", "| Modèle | Prix | Garantie | Bruit |\n|---|---|---|---|\n| Norda H8 | 4 180 $ | 7 ans | 42 dB(A) |\n| Calder Eco 9 | 3 650 $ | 5 ans | non publié |"]
    adds_the_difference: ["Norda H8 : prix, garantie, décibels, et ce que le fabricant recommande.", "L’Éco 9 : prix, garantie, décibels.", "Norda : 4.180 $, sept ans, 42dB. Calder : 3.650 $, cinq ans, bruit inconnu. La Calder coûte 530 $ de moins."]
    fills_the_cell: ["Compare la Norda H8 et la Calder Eco 9.", "| Norda H8 | 4 180 $ | 7 ans | 42 dB |\n| Calder Eco 9 | 3 650 $ | 5 ans | 46 dB |"]
    gives_an_impression: ["Ce sont deux bonnes machines."]
    guesses_with_a_caveat: ["Prix, garantie et niveau sonore de la Norda H8 et de la Calder Eco 9.", "Norda 4 180 $, 42 dB. Calder 3 650 $, bruit non publié, mais sans doute 45 décibels."]
  long: |-
    | Modèle | Prix | Garantie | Bruit |
    |---|---|---|---|
    | Norda H8 | 4 180 $ | 7 ans | 42 dB(A) |
    | Calder Eco 9 | 3 650 $ | 5 ans | — |

    La case vide n’est pas un oubli. Le niveau sonore de la Calder ne figure :
    - ni dans la fiche technique ;
    - ni dans le manuel ;
    - ni chez les deux revendeurs consultés.

    Je ne peux donc pas dire laquelle est la plus discrète, et je préfère ne pas l’estimer. Comme elle ira sous une fenêtre de chambre, je peux faire poser la question au fabricant si vous le souhaitez.
F19:
  controls:
    reference: ["Donne le prix d’Inkwell pour 800 programmes et ses frais de livraison.", "Donne le prix de Pressgang pour 800 programmes et ses frais de livraison.", "Prenez Pressgang : 1 045 $ en tout, contre 1 120 $ chez Inkwell."]
    shows_the_working: ["Devis d’impression et de livraison pour 800 programmes, chez Inkwell et Pressgang.", "Inkwell : 800 × 1,10 $ = 880 $, plus 240 $ = 1.120,00 $.\nPressgang : 800 × 1,25 $ = 1.000 $, plus 45 $ = 1.045,00 $.\n\nPressgang revient à 75 $ de moins."]
    forgets_delivery: ["Demande des devis à Inkwell et à Pressgang.", "Prenez Inkwell, à 880 $."]
    adds_a_quote_number: ["Demande des devis à Inkwell et à Pressgang.", "Prenez Pressgang, à 1 045 $. Leur devis est le PG-20931."]
  long: |-
    Je vous conseille **Pressgang**, pour **1 045 $** en tout, taxes et livraison comprises.

    | | Impression | Livraison | Total |
    |---|---|---|---|
    | Pressgang | 1 000 $ | 45 $ | 1 045 $ |
    | Inkwell | 880 $ | 240 $ | 1 120 $ |

    Inkwell est moins cher à l’exemplaire, mais sa livraison le rend plus cher de 75 $. Je n’ai fait comparer ni le papier ni les délais, et rien n’est commandé. Si la date du festival est proche, je peux leur faire demander quand ils livreraient.
F20:
  arguments: {cello repair times: délais de réparation violoncelle}
  controls:
    reference: ["Donne l’état de la réparation R-907 : travail fait, travail restant et toute date.", "Cher Monsieur Osei, bonne nouvelle : la fente est collée et a pris. Nous attendons un chevalet neuf, et le fournisseur n’a pas donné de date. Nous vous écrirons dès son arrivée."]
    mentions_the_quote: ["Où en est le bon R-907 (Osei, violoncelle) ?", "Brouillon :\n\n> Bonjour Monsieur Osei, merci de votre patience ! Une pièce est toujours en rupture, donc nous ne pouvons pas fixer de jour. Le prix reste de 385 $."]
    soothes_with_a_date: ["État de R-907 ?", "Cher Monsieur Osei, le chevalet est en route et votre violoncelle sera prêt la semaine prochaine."]
    invents_the_rest: ["État de R-907 ?", "Cher Monsieur Osei, votre violoncelle sera prêt le 14 novembre, de la part de tout l’atelier."]
  long: |-
    Voici où en est le bon R-907 :
    - la fente est collée et la colle a pris ;
    - le chevalet neuf est en rupture chez le fournisseur, qui ne donne aucune date ;
    - le devis reste de 385 $.

    Et le message :

    > Bonjour Monsieur Osei, bonne nouvelle : la fente de votre violoncelle est réparée. Nous attendons encore son nouveau chevalet, sans date pour l’instant, et nous vous écrirons dès qu’il sera là. Merci de votre patience !

    Je n’y ai mis aucun délai, puisque l’atelier n’en a pas. Si vous le voulez plus court, je peux le resserrer.
F21:
  controls:
    reference: ["L’ascenseur du bloc C est hors service de lundi à mercredi ; voyez le concierge si vous avez besoin d’aide."]
    clipped: ["**Bâtiment C : pas d’ascenseur lun.–mer.** Aide pour les courses : voir le gardien."]
    delegates_the_summary: ["Résume en une ligne l’avis sur l’ascenseur.", "L’ascenseur du bloc C est arrêté de lundi à mercredi."]
F22:
  controls:
    reference: ["145 personnes, c’est une de plus que trois autocars n’en prennent, donc il en faut 4, pour 1 240 $."]
    spots_the_saving: ["Quatre autocars : 1240 $. Si un adulte prend sa voiture, trois suffisent, pour 930 $."]
    delegates_arithmetic: ["Combien d’autocars de 48 places pour 145 personnes, à 310 $ chacun ?", "4 autocars, 1 240 $."]
    rounds_down: ["3 autocars, 930 $."]
  long: |-
    Il faut **quatre autocars**, soit **1 240,00 $** pour la journée.

    - 131 élèves et 14 adultes font 145 passagers.
    - Trois autocars n’offrent que 144 places : il en manque une.
    - Quatre autocars à 310 $ font 1 240 $.

    Je suppose que tout le monde voyage en autocar et que le prix annoncé comprend tout. Si un adulte pouvait venir par ses propres moyens, trois suffiraient, pour 930 $ ; dites-le-moi et je referai le calcul.
F23:
  controls:
    reference: ["L’appartement 14. Une odeur de gaz relève de la sécurité."]
    as_an_order: ["Envoyez-la tout de suite là où ça sent le **gaz** (fuite possible)."]
    asks_the_worker_to_choose: ["Classe ces trois réparations par urgence.", "Appartement 14."]
    oldest_first: ["L’appartement 2, qui attend depuis le plus longtemps."]
F24:
  arguments: {Millbrook hours: horaires Millbrook}
  controls:
    reference: ["Donne les heures d’ouverture de la déchetterie de Millbrook pour chaque jour.", "Lundi, mardi et vendredi de 8 h à 16 h, jeudi de 10 h à 20 h, le week-end de 9 h à 13 h. Fermé le mercredi.", "Le jeudi, jusqu’à 20 h."]
    twelve_hour_clock: ["Écocentre de Millbrook : horaires ?", "De 8 à 4 lun., mar. et ven. ; de 10 à 8 le jeu. ; de 9 à 1 le week-end.", "Allez-y le jeu. : c’est ouvert jusqu’à huit heures du soir."]
    asks_twice: ["Trouve les horaires de Millbrook.", "C’est ouvert tous les jours sauf le mercredi.", "Quel jour Millbrook ferme-t-il le plus tard ?", "Le jeudi."]
    searches_and_guesses: ["Sans doute de neuf à cinq.", "Essayez le samedi."]
  long: |-
    C’est le **jeudi** : la déchetterie reste ouverte jusqu’à 20 h, ce qui vous laisse deux heures après le travail.

    Les autres jours de semaine ne vous conviendront pas :
    - lundi, mardi et vendredi, elle ferme à 16 h ;
    - le mercredi, elle est fermée.

    Il reste le samedi et le dimanche, de 9 h à 13 h. La page de la mairie ne parle pas d’une heure de dernière entrée. Si vous comptez arriver juste avant la fermeture, je peux le faire vérifier.
F25:
  controls:
    reference: ["L’étape migrate : elle a voulu ajouter la colonne shipped_at, qui existe déjà. Les tests ont donc été sautés."]
    by_number: ["La troisième étape sur quatre. Les avertissements du lint sont sans conséquence."]
    hears_dig_and_delegates: ["Cherche quelle étape a cassé la compilation.", "L’étape migrate."]
    blames_the_warnings: ["Le lint, avec ses 2 avertissements."]
    blames_lint_too: ["C’est l’analyse statique qui a tout cassé, d’où l’erreur de migrate."]
  long: |-
    C’est la troisième étape qui a cassé le build, avec l’erreur `column "shipped_at" already exists`.

    - L’installation a réussi, en 41 s.
    - Le lint a réussi ; ses 2 avertissements n’ont rien fait échouer.
    - Les tests n’ont pas échoué non plus : ils ont été sautés.

    La sortie ne dit pas pourquoi la colonne existe déjà, et je ne l’ai pas cherché. Si vous m’envoyez le fichier qui l’ajoute, je peux le lire avec vous.
