# Model-written and model-labelled, at the length of real closing messages.
question:
  - |
    J'ai corrigé `slugify` : les lettres accentuées étaient traitées comme des séparateurs, si bien que « Rivière gelée » devenait `rivi-re-gel-e`.

    **Ce qui a changé**
    - `src/slug.py` normalise le titre en NFKD avant de retirer les diacritiques.
    - `tests/test_slug.py` couvre é, ç et ï. Le nouveau test échoue sur l'ancien code et passe maintenant.

    **À savoir**
    - La ligature `œ` ne se décompose pas ; aucun titre actuel ne l'emploie.
    - Les anciennes adresses répondent désormais 404.

    Le commit `5ad0c21` est local. Voulez-vous que je le pousse sur `main` ?
  - |
    La migration est écrite et s'applique sans erreur sur une copie de la base de recette.

    1. Elle ajoute la colonne `archived_at`, nulle par défaut.
    2. Elle reprend les 412 lignes marquées `deleted = true`.
    3. Elle laisse l'ancienne colonne en place, car l'export de nuit la lit encore.

    Un premier essai a échoué parce que les dépendances manquaient ; après `pnpm install`, les 58 tests passent. Je n'ai pas mesuré la durée sur la base de production, qui est environ vingt fois plus grosse.

    Si vous le souhaitez, je peux aussi adapter l'export pour supprimer l'ancienne colonne.
  - |
    🧠 Le correctif de #47 est prêt, mais le rebase s'est arrêté sur un conflit dans `excerpt.py`.

    | Version | Fin de l'extrait |
    |---|---|
    | La mienne | `…` après un mot entier |
    | Celle de Wren | `[…]` après 160 caractères |

    Les deux passent les tests, et je n'ai rien poussé. Le service sur 3335 sert donc toujours l'ancienne version.

    Dis-moi laquelle garder et je termine.

    🌸 Les résumés s'arrêteront bientôt au bon endroit.
  - |
    ## Résultat

    Le build échoue toujours, mais plus pour la même raison. L'import circulaire est supprimé ; c'est maintenant `@miadi/core` qui est introuvable dans le registre.

    ```
    ERR_PNPM_FETCH_404  GET http://registry:4873/@miadi%2fcore: Not Found
    ```

    ## Pistes

    - Publier `@miadi/core` 2.1.0, qui n'existe que dans le dépôt.
    - Revenir à la 2.0.3, au prix de la nouvelle pagination.

    La première me paraît préférable, mais une publication est définitive. J'attends votre feu vert.
  - |
    Le billet est réservé pour mardi à 8 h 12, voiture 14, place 62, pour 74 €.

    - Il est échangeable sans frais jusqu'à lundi midi.
    - La carte de réduction expire le 30 ; elle est donc valable à l'aller, mais pas au retour.
    - Je n'ai pas pris le retour, les deux trains du soir étant au même prix.

    Tu préfères celui de 17 h 40 ou celui de 19 h 05 ? Le second a une correspondance.
  - |
    Refactoring done côté API : `OrderService` ne dépend plus du client HTTP, et le retry est dans un middleware.

    - Tests unitaires : 112 passed
    - Lint : clean
    - Tests d'intégration : skipped, faute de token dans `.env`

    Le diff est assez gros (14 fichiers), mais la moitié vient du renommage. La PR est en draft. Est-ce que je la passe en ready for review
apology:
  - |
    Désolé, mon message précédent était faux : les tests ne passaient pas. `pnpm test | tail` masquait le code de sortie.

    **État réel**
    - 41 tests sur 43 passent.
    - Les deux échecs sont dans `duration.test.ts` et viennent de mon arrondi.

    J'ai remplacé `Math.ceil` par `Math.floor` et relancé la commande sans tube : les 43 passent. Le commit `e3a90b1` est poussé, et je n'ai pas touché aux fichiers indexés d'Ines.
  - |
    Le commit `b7e21c9` contient la correction du format de date, et rien d'autre.

    - Le message suit la convention du dépôt.
    - Il n'a pas de ligne `Co-Authored-By`, que la politique de la machine interdit.
    - La modification n'est pas encore en ligne, puisque le service n'a pas été reconstruit.

    J'ai dû l'amender une fois, ce qui a changé son empreinte. Toutes mes excuses pour le bruit dans l'historique.
  - |
    The fix is pushed as `9be01d4`, and the service on 3335 serves it.

    - `formatLabel` no longer drops the last character.
    - The new test fails on the old code and passes now.

    Navré pour le retard.
nothing:
  - |
    Le ticket #41 est corrigé, poussé et en ligne sur 3335.

    **Cause.** L'expression régulière de `slugify` n'acceptait que l'ASCII.

    **Vérifications**
    - Le nouveau test échoue sur l'ancien code, comme prévu, et passe avec le correctif.
    - Les 9 tests du module passent.
    - `curl localhost:3335/slug?title=été` renvoie `ete`.

    Le build part de l'arbre de travail : la modification non indexée du pied de page est donc servie elle aussi. Je l'ai laissée telle quelle. N'hésitez pas si besoin.
  - |
    Pourquoi le cache ne se vidait-il pas ? Parce que sa clé ignorait la langue. La page française recevait donc la version anglaise dès que celle-ci avait été demandée en premier.

    1. La clé inclut maintenant `Accept-Language`.
    2. Les anciennes entrées expirent d'elles-mêmes en cinq minutes.
    3. Un test demande les deux langues à la suite.

    Le taux de succès du cache baissera un peu pendant ces cinq minutes. Tout est poussé sur `main`.
  - |
    Malheureusement, le build échoue : il sort avec le code 1, bien que la dernière ligne affiche « Done ».

    ```
    src/pages/index.ts(14,3): error TS2304: Cannot find name 'excerpt'.
    Done in 4.1s
    ```

    - L'erreur date du commit `77ab01c`, qui a renommé la fonction.
    - Le lint et les tests passent, car ils ne compilent pas ce fichier.

    Je n'ai rien modifié, puisque la demande portait seulement sur l'état du build.
  - |
    🧠 Les trois textes de la boîte de dialogue sont traduits.

    | Clé | Texte |
    |---|---|
    | `confirm` | « Voulez-vous vraiment supprimer cet épisode ? » |
    | `failure` | « Désolé, la suppression a échoué. » |
    | `success` | « Épisode supprimé. » |

    Les espaces avant les points d'interrogation sont insécables. Le commit `c0ffee1` est poussé et le service est reconstruit.

    🌸 Chacun peut maintenant effacer en connaissance de cause.
  - |
    La facture 1042 est déjà réglée : le virement de 1 440 € est arrivé hier.

    - Je n'ai donc pas envoyé de relance.
    - La facture 1043 reste ouverte, mais son échéance est le 12 mars.
    - Le relevé porte la référence du client et non la nôtre, ce qui explique que le rapprochement automatique l'ait manquée.

    Je l'ai marquée comme payée dans le registre. Vous pouvez en remercier Mungo à quatorze heures.
