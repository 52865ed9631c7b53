// Generated. Do not edit. To update:
// python -m roundtable.web.openapi | npm --prefix frontend run types

export interface paths {
    "/api/v1/models": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * ListModels
         * @description The models on offer, the default council, and the progress of any download.
         *
         *     With `download=false`, a server that has no provider does not begin to fetch small models.
         */
        get: operations["list_models"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/me": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * GetMe
         * @description Who is calling, what they may spend, and how they can sign in.
         */
        get: operations["get_me"];
        put?: never;
        post?: never;
        /**
         * DeleteAccount
         * @description Delete the account with its chats, shares and tokens, for good.
         */
        delete: operations["delete_account"];
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/auth/begin": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * BeginSignIn
         * @description Begin a sign-in with one of the `identity_providers` of `/me`.
         */
        post: operations["begin_sign_in"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/auth/finish": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * FinishSignIn
         * @description Exchange what the provider sent the browser back with for a token.
         */
        post: operations["finish_sign_in"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/auth/link": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * SignInWithLink
         * @description Exchange the code of a one-time sign-in link for a token.
         */
        post: operations["sign_in_with_link"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/auth/token": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * SignInWithToken
         * @description Exchange an API token for a login. Signing out ends the login and leaves the token.
         */
        post: operations["sign_in_with_token"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/auth/logout": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * LogOut
         * @description Revoke the token that this request carries.
         */
        post: operations["log_out"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/auth/logout-everywhere": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * LogOutEverywhere
         * @description Revoke this token and every browser's login. Other API tokens stay.
         */
        post: operations["log_out_everywhere"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/tokens": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * ListApiTokens
         * @description The caller's API tokens, oldest first.
         */
        get: operations["list_api_tokens"];
        put?: never;
        /**
         * CreateApiToken
         * @description Create a token that lasts until it is revoked.
         */
        post: operations["create_api_token"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/tokens/{token_id}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        post?: never;
        /**
         * RevokeApiToken
         * @description Revoke an API token at once, with the logins that it was exchanged for.
         */
        delete: operations["revoke_api_token"];
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/chats": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * ListChats
         * @description The caller's saved chats that meet all that is given. `tag` may be repeated.
         *
         *     `q` keeps those with all its words in their title, questions, turns, conclusions and briefs.
         */
        get: operations["list_chats"];
        put?: never;
        /**
         * CreateChat
         * @description Start a chat. Its mode never changes. Auditable needs a login.
         */
        post: operations["create_chat"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/chat-filters": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * GetChatFilters
         * @description The tags, protocols and projects of the caller's chats, and how many chats wait.
         */
        get: operations["get_chat_filters"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/chats/{chat_id}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * GetChat
         * @description A chat with all its runs, or with the `latest` of them.
         */
        get: operations["get_chat"];
        put?: never;
        post?: never;
        /**
         * DeleteChat
         * @description Delete a chat with its runs, and stop the one under way.
         */
        delete: operations["delete_chat"];
        options?: never;
        head?: never;
        /**
         * ChangeChat
         * @description Rename or tag a chat, or change the context note for its later runs.
         */
        patch: operations["change_chat"];
        trace?: never;
    };
    "/api/v1/chats/{chat_id}/runs": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * ListRuns
         * @description The runs just `before` the one with this ID, or else the chat's last.
         */
        get: operations["list_runs"];
        put?: never;
        /**
         * StartRun
         * @description Put a question to a council. A repeat with the same `Idempotency-Key` gets the same run.
         */
        post: operations["start_run"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/chats/{chat_id}/claim": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * ClaimChat
         * @description Save a guest chat to the caller's account, under the same ID. A run under way goes on.
         */
        post: operations["claim_chat"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/estimate": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * EstimateRun
         * @description What a run would take. No model is called, and nothing is stored.
         */
        post: operations["estimate_run"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/runs/{run_id}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * GetRun
         * @description A run as it stands now.
         */
        get: operations["get_run"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/runs/{run_id}/stop": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * StopRun
         * @description Close the run's calls and keep what has arrived. A run that has ended stays as it is.
         */
        post: operations["stop_run"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/runs/{run_id}/continue": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * ContinueRun
         * @description Have a `waiting` run go on to its next round or to its result, with or without a note.
         */
        post: operations["continue_run"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/runs/{run_id}/gate": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * AnswerGate
         * @description Answer the `gate` at which a run waits. A key or a hash that is not the gate's is a 409.
         */
        post: operations["answer_gate"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/runs/{run_id}/retry": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * RetryRun
         * @description Have the organizer write the result of a `retryable` run, for one hit.
         */
        post: operations["retry_run"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/runs/{run_id}/events": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * FollowRun
         * @description Server-sent events from just after `Last-Event-ID`, or else from a `snapshot` of the run.
         */
        get: operations["follow_run"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/runs/{run_id}/calls/{index}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * GetTrace
         * @description The exact messages and the raw reply of `calls[index]` of a run.
         */
        get: operations["get_trace"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/runs/{run_id}/audit": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * GetBundle
         * @description The signed record of a run that has ended.
         *
         *     `include_files` adds the cited passages of attached files. `prompts` adds those and the text of
         *     every prompt. Both are private. The bundle of a change always holds its diffs and logs.
         */
        get: operations["get_bundle"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/chats/{chat_id}/attachments": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * UploadAttachment
         * @description Read the multipart `file`. Name the reply's `id` in a run's `attachment_ids`.
         */
        post: operations["upload_attachment"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/chats/{chat_id}/attachments/{attachment_id}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * GetAttachment
         * @description A file with the text that the seats get.
         */
        get: operations["get_attachment"];
        put?: never;
        post?: never;
        /**
         * RemoveAttachment
         * @description Remove a file that no run has used.
         */
        delete: operations["remove_attachment"];
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/chats/{chat_id}/attachments/{attachment_id}/image": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * GetAttachedImage
         * @description The PNG or JPEG that the seats get.
         */
        get: operations["get_attached_image"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/chats/{chat_id}/attachments/{attachment_id}/pictures/{number}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * GetAttachedPicture
         * @description One of a document's `pictures`, counted from 1, as the seats get it.
         */
        get: operations["get_attached_picture"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/projects": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * ListProjects
         * @description The folders that the server was started with. Only operators get any.
         */
        get: operations["list_projects"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/chats/{chat_id}/project": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        /**
         * UploadProject
         * @description Make the chat about the project in the multipart `file`, a ZIP.
         */
        put: operations["upload_project"];
        /**
         * ChooseProject
         * @description For operators: make the chat about an offered folder, which each run reads again.
         */
        post: operations["choose_project"];
        /**
         * RemoveProject
         * @description Later questions are about no project. Earlier runs keep their snapshots.
         */
        delete: operations["remove_project"];
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/chats/{chat_id}/snapshots/{sha256}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * GetSnapshot
         * @description A snapshot, with what was left out of it or masked, and why.
         */
        get: operations["get_snapshot"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/chats/{chat_id}/snapshots/{sha256}/lines": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * GetLines
         * @description Lines of one of the snapshot's files, from `start` to `end`, and at most 500.
         */
        get: operations["get_lines"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/projects/{project_id}/locks": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * ListLocks
         * @description The paths that tasks hold in a repository, over all runs. For operators.
         */
        get: operations["list_locks"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/context": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * GetNewContext
         * @description The meter for the first run of a chat that does not exist yet.
         */
        get: operations["get_new_context"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/chats/{chat_id}/context": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * GetContext
         * @description The meter for the chat's next run. Repeat `model` for each seat; left out, they stay.
         */
        get: operations["get_context"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/chats/{chat_id}/compact": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * CompactChat
         * @description Fold the older runs into the chat's summary, and reply once that is done.
         */
        post: operations["compact_chat"];
        /**
         * StopCompaction
         * @description Stop the compaction that is under way, if any. Nothing changes.
         */
        delete: operations["stop_compaction"];
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/chats/{chat_id}/share": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * GetSharing
         * @description The chat's link, if it has one, and a preview of what sharing now would make public.
         */
        get: operations["get_sharing"];
        /**
         * ShareChat
         * @description Freeze the chat behind a public link. Doing it again updates the snapshot at the same URL.
         *
         *     `include_files` also makes the cited passages of attached files public.
         */
        put: operations["share_chat"];
        post?: never;
        /**
         * RevokeShare
         * @description Revoke the link for good.
         */
        delete: operations["revoke_share"];
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/shares/{token}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * GetSharedChat
         * @description The frozen chat. It needs no login.
         */
        get: operations["get_shared_chat"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/roles": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * ListRoles
         * @description The roles that a seat may take.
         */
        get: operations["list_roles"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/templates": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * ListTemplates
         * @description The templates, each of which sets roles, rounds and the organizer's focus.
         */
        get: operations["list_templates"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/presets": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * ListPresets
         * @description The councils that the caller has saved.
         */
        get: operations["list_presets"];
        put?: never;
        /**
         * SavePreset
         * @description Save a council under a name, in place of any that has it.
         */
        post: operations["save_preset"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/presets/{preset_id}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        post?: never;
        /**
         * DeletePreset
         * @description Delete a preset. The runs that used it stay as they are.
         */
        delete: operations["delete_preset"];
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/runs/{run_id}/decisions": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * ListDecisions
         * @description The run's decisions, oldest first. The last one stands.
         */
        get: operations["list_decisions"];
        put?: never;
        /**
         * RecordDecision
         * @description Record what the owner decided. It supersedes the run's last decision, which is kept.
         *
         *     With `seen_ids`, it is refused as `DECISION_NOT_SEEN` if that decision is not among them.
         */
        post: operations["record_decision"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/decisions": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * SearchDecisions
         * @description The caller's decisions that stand: the best matches for `q`, or else the newest.
         */
        get: operations["search_decisions"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/prior-art": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * FindPriorArt
         * @description Up to three of the caller's decisions that a new question resembles.
         */
        post: operations["find_prior_art"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/chats/{chat_id}/export": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * ExportChat
         * @description The chat as a file. `json` has all of it; the other formats are made to be sent to others.
         */
        get: operations["export_chat"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/runs/{run_id}/memo": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * ExportMemo
         * @description The run's brief on at most two pages, for someone who will not read the debate.
         *
         *     For a change, it is the report, which has as many pages as its evidence and its diff need.
         */
        get: operations["export_memo"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/runs/{run_id}/sarif": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * ExportSarif
         * @description The run's findings as SARIF 2.1.0. The log of a failed or unfinished run says that it is.
         */
        get: operations["export_sarif"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/runs/{run_id}/patch": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * ExportPatch
         * @description A change's final revision, or one such as `R2`, for `git apply` on the base commit.
         */
        get: operations["export_patch"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/providers": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * ListProviders
         * @description The providers that are set up, and the kinds that can be. For operators.
         */
        get: operations["list_providers"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/providers/{name}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        /**
         * PutProvider
         * @description Try a provider with one short call, and save it in place of any that has the name.
         */
        put: operations["put_provider"];
        post?: never;
        /**
         * DeleteProvider
         * @description Remove a provider with its key. Calls under way finish.
         */
        delete: operations["delete_provider"];
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/key-exchanges": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * BeginKeyExchange
         * @description Begin to get a key from OpenRouter. For operators.
         */
        post: operations["begin_key_exchange"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/key-exchanges/finish": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * FinishKeyExchange
         * @description Exchange the code for a key, and save it as the provider `openrouter`.
         */
        post: operations["finish_key_exchange"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/defaults": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * GetDefaults
         * @description What has been chosen for every council. For operators.
         */
        get: operations["get_defaults"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        /**
         * ChangeDefaults
         * @description Set the search key, the organizer, the checker, the default seats or the choice of models.
         */
        patch: operations["change_defaults"];
        trace?: never;
    };
    "/api/v1/usage": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * GetUsage
         * @description The caller's calls, tokens and cost by day and model, over `days` that end with today.
         *
         *     `utc_offset` is in minutes east, and says where a day begins. `everybody` is for operators, and
         *     includes guests and deleted accounts.
         */
        get: operations["get_usage"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/me/export": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * ExportAccount
         * @description Everything that the server holds about the caller, as one JSON file.
         */
        get: operations["export_account"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
}
export type webhooks = Record<string, never>;
export interface components {
    schemas: {
        /** AccountExport */
        AccountExport: {
            /**
             * Version
             * @default 1
             */
            version: number;
            user: components["schemas"]["User"];
            /** Issuer */
            issuer: string;
            /** Subject */
            subject: string;
            /** Api Tokens */
            api_tokens: components["schemas"]["ApiToken"][];
            /**
             * Presets
             * @default []
             */
            presets: components["schemas"]["Preset"][];
            /** Chats */
            chats: components["schemas"]["ExportedChat"][];
            /**
             * Project Texts
             * @description The text of the projects' files, once each, by its SHA-256.
             * @default {}
             */
            project_texts: {
                [key: string]: string;
            };
        };
        /**
         * Adjustment
         * @description One way in which a model was asked otherwise than planned, so that it would answer.
         */
        Adjustment: {
            /**
             * Feature
             * @description What was dropped or changed, such as `schema`, `tools` or `cap`. More may be added.
             */
            feature: string;
            /** Message */
            message: string;
        };
        /** Answer */
        Answer: {
            /** Question */
            question: string;
            /**
             * Text
             * @description Empty if the person skipped it. Null in a share or a bundle that leaves out files.
             */
            text: string | null;
        };
        /** ApiToken */
        ApiToken: {
            /** Id */
            id: string;
            /** Name */
            name: string;
            /**
             * Created At
             * Format: date-time
             */
            created_at: string;
        };
        /** ApiTokenList */
        ApiTokenList: {
            /** Items */
            items: components["schemas"]["ApiToken"][];
        };
        /**
         * Approvals
         * @description How many approving reviews a revision needs, by its risk.
         */
        Approvals: {
            /**
             * Low
             * @default 1
             */
            low: number;
            /**
             * Medium
             * @default 1
             */
            medium: number;
            /**
             * High
             * @default 2
             */
            high: number;
        };
        /** Attachment */
        Attachment: {
            /** Id */
            id: string;
            /** Name */
            name: string;
            /**
             * Kind
             * @description Every document that is no PDF or DOCX is `text`.
             * @enum {string}
             */
            kind: "text" | "pdf" | "docx" | "image";
            /**
             * Format
             * @description What it was read as, such as `xlsx`, `eml` or `heic`. Earlier releases did not record it.
             * @default null
             */
            format: string | null;
            /** Size Bytes */
            size_bytes: number;
            /**
             * Sha256
             * @description Of the file as it was uploaded.
             */
            sha256: string;
            /**
             * Tokens
             * @description About what it adds to each prompt.
             */
            tokens: number;
            /**
             * Pages
             * @default null
             */
            pages: number | null;
            /**
             * Pictures
             * @description The locators of the pages that seats which can see are also shown, such as "page 3".
             * @default []
             */
            pictures: string[];
            /**
             * Warnings
             * @description What was left out, changed or guessed in reading it.
             * @default []
             */
            warnings: string[];
        };
        /** AttachmentText */
        AttachmentText: {
            /** Id */
            id: string;
            /** Name */
            name: string;
            /**
             * Kind
             * @description Every document that is no PDF or DOCX is `text`.
             * @enum {string}
             */
            kind: "text" | "pdf" | "docx" | "image";
            /**
             * Format
             * @description What it was read as, such as `xlsx`, `eml` or `heic`. Earlier releases did not record it.
             * @default null
             */
            format: string | null;
            /** Size Bytes */
            size_bytes: number;
            /**
             * Sha256
             * @description Of the file as it was uploaded.
             */
            sha256: string;
            /**
             * Tokens
             * @description About what it adds to each prompt.
             */
            tokens: number;
            /**
             * Pages
             * @default null
             */
            pages: number | null;
            /**
             * Pictures
             * @description The locators of the pages that seats which can see are also shown, such as "page 3".
             * @default []
             */
            pictures: string[];
            /**
             * Warnings
             * @description What was left out, changed or guessed in reading it.
             * @default []
             */
            warnings: string[];
            /**
             * Text
             * @description What every seat gets. Empty for an image.
             */
            text: string;
        };
        /** AuditKey */
        AuditKey: {
            /**
             * Algorithm
             * @default Ed25519
             * @constant
             */
            algorithm: "Ed25519";
            /**
             * Public Key
             * @description 32 bytes, in hex.
             */
            public_key: string;
            /**
             * Fingerprint
             * @description The SHA-256 of those bytes, in hex.
             */
            fingerprint: string;
        };
        /** AuditedCall */
        AuditedCall: {
            /** Purpose */
            purpose: string;
            /**
             * Task
             * @default
             */
            task: string;
            /** Turn Id */
            turn_id: string | null;
            /** Model */
            model: string;
            /** Provider */
            provider: string;
            /** Answered By */
            answered_by: string | null;
            /**
             * Error
             * @description The failure's code.
             */
            error: string | null;
            /**
             * Prompt Sha256
             * @description Null in a run from before prompts were kept, or whose traces retention has removed.
             */
            prompt_sha256: string | null;
            /**
             * Messages
             * @description Null unless prompts were asked for.
             */
            messages: components["schemas"]["SentMessage"][] | null;
            /**
             * Output
             * @description What the organizer or the checker wrote. A seat's words are in its turn.
             */
            output: string | null;
            /** Cut Off */
            cut_off: boolean;
        };
        /**
         * BaseMoved
         * @description Sets the change's `base_moved_to`.
         */
        BaseMoved: {
            /**
             * @description discriminator enum property added by openapi-typescript
             * @enum {string}
             */
            type: "change.base_moved";
            /** Base Moved To */
            base_moved_to: string | null;
        };
        /** Brief */
        Brief: {
            /** Items */
            items: components["schemas"]["BriefItem"][];
            /** Rejected */
            rejected: components["schemas"]["RejectedItem"][];
            /**
             * Omitted
             * @default []
             */
            omitted: components["schemas"]["Omission"][];
            /**
             * Rules
             * @description The version of the rules that made it. At 0 there are no `voices`, and `omitted` is empty.
             * @default 0
             */
            rules: number;
            /**
             * @description Null unless the checker read who stands where.
             * @default null
             */
            tally: components["schemas"]["Tally"] | null;
            /**
             * Corrections
             * @description Errors that the debate set right. Each states what is right, as an `agreement`.
             * @default []
             */
            corrections: components["schemas"]["BriefItem"][];
            /**
             * Misreports
             * @default []
             */
            misreports: components["schemas"]["Misreport"][];
            /**
             * Standing By
             * @description With `record`, no model read who stands where, and much of it is `unknown`.
             * @default record
             * @enum {string}
             */
            standing_by: "checker" | "record";
        };
        /** BriefItem */
        BriefItem: {
            /**
             * Section
             * @enum {string}
             */
            section: "answer" | "agreement" | "disagreement" | "insight" | "risk" | "open_question" | "next_step";
            /** Text */
            text: string;
            /**
             * Support
             * @default unchecked
             * @enum {string}
             */
            support: "supported" | "partial" | "unchecked";
            /**
             * Support Reason
             * @description The checker's words. Empty when unchecked.
             * @default
             */
            support_reason: string;
            /**
             * Low Overlap
             * @description A warning for an unchecked claim: few of its words are in its quotes.
             * @default false
             */
            low_overlap: boolean;
            /** Citations */
            citations: components["schemas"]["Citation"][];
            /**
             * @description Null in a brief whose `rules` is 0, and where these lists would mislead.
             * @default null
             */
            voices: components["schemas"]["Voices"] | null;
            /**
             * Evidence
             * @description The sources' passages that its quotes cite. With none, it rests on the seats' knowledge.
             * @default []
             */
            evidence: string[];
            /**
             * Standing
             * @description For each seat that spoke. It and `evidence` are empty before rules 2.
             * @default []
             */
            standing: components["schemas"]["Standing"][];
            /**
             * Severity
             * @description A claim that has one is a finding, and has at least one location.
             * @default null
             */
            severity: ("blocking" | "major" | "minor") | null;
            /**
             * Locations
             * @description The project's lines among its `evidence`, with the first that was cited first.
             * @default []
             */
            locations: components["schemas"]["Location"][];
        };
        /**
         * Bundle
         * @description A run's signed record. docs/audit.md describes the format.
         */
        Bundle: {
            /**
             * Format
             * @default roundtable-audit
             * @constant
             */
            format: "roundtable-audit";
            /**
             * Version
             * @default 1
             */
            version: number;
            /**
             * Rules
             * @description The version of the rules that made the brief. 0 when there is nothing to run again.
             */
            rules: number;
            /** Run Id */
            run_id: string;
            /**
             * Mode
             * @enum {string}
             */
            mode: "regular" | "auditable";
            /**
             * Protocol
             * @default debate
             */
            protocol: string;
            /**
             * Leads
             * @default []
             */
            leads: string[];
            /**
             * Status
             * @enum {string}
             */
            status: "queued" | "running" | "waiting" | "completed" | "stopped" | "failed";
            /**
             * Created At
             * Format: date-time
             */
            created_at: string;
            /** Finished At */
            finished_at: string | null;
            /** Question */
            question: string;
            /** Rounds */
            rounds: number;
            /**
             * Web Search
             * @default false
             */
            web_search: boolean;
            /**
             * Attachments
             * @default []
             */
            attachments: components["schemas"]["Attachment"][];
            /** @default null */
            project: components["schemas"]["Snapshot"] | null;
            /**
             * @description With every diff and log, whatever else was asked for.
             * @default null
             */
            change: components["schemas"]["Change"] | null;
            /** @default null */
            template: components["schemas"]["Template"] | null;
            /**
             * Prior Art
             * @description Empty unless prompts were asked for.
             * @default []
             */
            prior_art: components["schemas"]["Decision"][];
            /**
             * Steering
             * @default []
             */
            steering: components["schemas"]["Steering"][];
            /**
             * Judgements
             * @default []
             */
            judgements: components["schemas"]["Judgement"][];
            /** Seats */
            seats: components["schemas"]["Seat"][];
            /** Organizer */
            organizer: string | null;
            /** Checker */
            checker: string | null;
            /** Turns */
            turns: components["schemas"]["Turn"][];
            /**
             * Sources
             * @default []
             */
            sources: components["schemas"]["CitedSource"][];
            /**
             * Withheld Figures
             * @description By passage whose text is withheld: the figures of the organizer's that were found in it.
             * @default {}
             */
            withheld_figures: {
                [key: string]: string[];
            };
            /** Calls */
            calls: components["schemas"]["AuditedCall"][];
            /** Verdicts */
            verdicts: components["schemas"]["Verdict"][];
            brief: components["schemas"]["Brief"] | null;
            /** Conclusion */
            conclusion: string | null;
            /**
             * Result Turn
             * @default null
             */
            result_turn: string | null;
            /**
             * Open Objections
             * @default []
             */
            open_objections: components["schemas"]["Quote"][];
            /** Notices */
            notices: components["schemas"]["Notice"][];
            /**
             * Digests
             * @description The SHA-256 of each part above, which tells a verifier which one has changed.
             * @default {}
             */
            digests: {
                [key: string]: string;
            };
            signer: components["schemas"]["AuditKey"];
            /**
             * Signature
             * @description In hex, over the canonical JSON of everything else.
             * @default
             */
            signature: string;
        };
        /**
         * CallFinished
         * @description Appends to `calls` and replaces `usage`.
         */
        CallFinished: {
            /**
             * @description discriminator enum property added by openapi-typescript
             * @enum {string}
             */
            type: "call.finished";
            call: components["schemas"]["CallRecord"];
            usage: components["schemas"]["Usage"];
        };
        /**
         * CallRecord
         * @description One request to a model. Figures are null where the provider gave none.
         */
        CallRecord: {
            /**
             * Step
             * @description The key under which it is billed.
             * @default
             */
            step: string;
            /**
             * Purpose
             * @enum {string}
             */
            purpose: "turn" | "result" | "repair" | "check";
            /**
             * Task
             * @description With the purpose `check`: `support`, `standing`, `judge`, `questions` or `selection`.
             *
             *         Empty in other calls, and in old runs.
             * @default
             */
            task: string;
            /**
             * Turn Id
             * @description Null for a call that is no part of a turn.
             * @default null
             */
            turn_id: string | null;
            /** Model */
            model: string;
            /** Provider */
            provider: string;
            /**
             * Answered By
             * @default null
             */
            answered_by: string | null;
            /**
             * Prompt Tokens
             * @default null
             */
            prompt_tokens: number | null;
            /**
             * Cached Tokens
             * @description Those of `prompt_tokens` that the provider's cache served.
             * @default null
             */
            cached_tokens: number | null;
            /**
             * Counted Tokens
             * @description Our count of a prompt of plain text. The two together calibrate the context meter.
             * @default null
             */
            counted_tokens: number | null;
            /**
             * Completion Tokens
             * @default null
             */
            completion_tokens: number | null;
            /**
             * Cost Usd
             * @default null
             */
            cost_usd: number | null;
            /**
             * Assumed Usd
             * @description What counts against the run's `max_cost_usd`, where the provider gave no figures.
             * @default null
             */
            assumed_usd: number | null;
            /**
             * First Token Ms
             * @default null
             */
            first_token_ms: number | null;
            /** Duration Ms */
            duration_ms: number;
            /**
             * Hit
             * @description False for repairs, fallbacks, calls after a search, and calls that failed with no output.
             */
            hit: boolean;
            /**
             * Adjustments
             * @default []
             */
            adjustments: components["schemas"]["Adjustment"][];
            /** @default null */
            error: components["schemas"]["Failure"] | null;
        };
        /** Change */
        Change: {
            /**
             * Base
             * @description The ID of the commit that every revision starts from.
             */
            base: string;
            /**
             * Base Branch
             * @description Null for a detached HEAD.
             */
            base_branch: string | null;
            /**
             * Base Moved To
             * @description Where that branch, or HEAD, was last seen, if that is no longer at `base`.
             * @default null
             */
            base_moved_to: string | null;
            policy: components["schemas"]["Policy"];
            /**
             * Implementers
             * @description Seats' labels. Only they write.
             */
            implementers: string[];
            /**
             * Reviewers
             * @description The other seats.
             */
            reviewers: string[];
            /**
             * Patch Sha256
             * @description Of the request's `patch`, where one was brought in.
             * @default null
             */
            patch_sha256: string | null;
            /**
             * Plans
             * @description The last one counts.
             * @default []
             */
            plans: components["schemas"]["Plan"][];
            /**
             * Locks
             * @default []
             */
            locks: components["schemas"]["TaskLocks"][];
            /**
             * Revisions
             * @default []
             */
            revisions: components["schemas"]["Revision"][];
            /**
             * Checks
             * @default []
             */
            checks: components["schemas"]["Check"][];
            /**
             * Reviews
             * @default []
             */
            reviews: components["schemas"]["Review"][];
            /** @default null */
            commit: components["schemas"]["Commit"] | null;
            /**
             * @default {
             *       "tasks": [],
             *       "revisions": [],
             *       "final_revision_id": null
             *     }
             */
            progress: components["schemas"]["Progress"];
        };
        /** Chat */
        Chat: {
            /** Id */
            id: string;
            /**
             * Mode
             * @enum {string}
             */
            mode: "regular" | "auditable";
            /**
             * Title
             * @description Taken from the first question unless it was set. Empty before either.
             */
            title: string;
            /**
             * Running
             * @description Whether it has an active run, which may be one that waits.
             * @default false
             */
            running: boolean;
            /**
             * Waiting
             * @description Whether that run waits for the person.
             * @default false
             */
            waiting: boolean;
            /**
             * Shared
             * @default false
             */
            shared: boolean;
            /**
             * Tags
             * @default []
             */
            tags: string[];
            /**
             * @description Only in the results of a search.
             * @default null
             */
            match: components["schemas"]["Match"] | null;
            /**
             * Created At
             * Format: date-time
             */
            created_at: string;
            /**
             * Updated At
             * Format: date-time
             */
            updated_at: string;
            /**
             * Context Note
             * @description Given to the seats and the organizer in every call of this chat.
             */
            context_note: string;
            /**
             * Saved
             * @description False for a guest's chat, which lives in memory and expires.
             */
            saved: boolean;
            /**
             * Runs
             * @description Oldest first.
             * @default []
             */
            runs: components["schemas"]["Run"][];
            /**
             * Earlier Runs
             * @description How many runs before these were left out, because only the `latest` were asked for.
             * @default 0
             */
            earlier_runs: number;
            /**
             * @description The latest snapshot of the project that its next question is about.
             * @default null
             */
            project: components["schemas"]["Snapshot"] | null;
            /** @default null */
            compaction: components["schemas"]["Compaction"] | null;
            /**
             * Decisions
             * @description On all its runs, oldest first. A run's last one stands.
             * @default []
             */
            decisions: components["schemas"]["Decision"][];
        };
        /**
         * ChatChanges
         * @description A field that is left out or null stays as it is. An empty note removes the note.
         */
        ChatChanges: {
            /**
             * Title
             * @default null
             */
            title?: string | null;
            /**
             * Context Note
             * @default null
             */
            context_note?: string | null;
            /**
             * Tags
             * @description In place of those that it has. They need a login, and are kept in lower case.
             * @default null
             */
            tags?: string[] | null;
        };
        /** ChatExport */
        ChatExport: {
            /**
             * Format
             * @default roundtable-chat
             * @constant
             */
            format: "roundtable-chat";
            /**
             * Version
             * @description Fields may be added without a new version.
             * @default 1
             */
            version: number;
            /**
             * Exported At
             * Format: date-time
             */
            exported_at: string;
            chat: components["schemas"]["Chat"];
        };
        /**
         * ChatFilters
         * @description The values that the caller's chats have. Each list has its 200 commonest at most.
         */
        ChatFilters: {
            /** Tags */
            tags: components["schemas"]["Count"][];
            /** Protocols */
            protocols: components["schemas"]["Count"][];
            /** Projects */
            projects: components["schemas"]["Count"][];
            /**
             * Waiting
             * @description How many chats wait for the person.
             */
            waiting: number;
        };
        /** ChatPage */
        ChatPage: {
            /**
             * Items
             * @description Most recently used first, unless those that wait were asked to be.
             */
            items: components["schemas"]["ChatSummary"][];
            /** Next Cursor */
            next_cursor: string | null;
        };
        /** ChatSummary */
        ChatSummary: {
            /** Id */
            id: string;
            /**
             * Mode
             * @enum {string}
             */
            mode: "regular" | "auditable";
            /**
             * Title
             * @description Taken from the first question unless it was set. Empty before either.
             */
            title: string;
            /**
             * Running
             * @description Whether it has an active run, which may be one that waits.
             * @default false
             */
            running: boolean;
            /**
             * Waiting
             * @description Whether that run waits for the person.
             * @default false
             */
            waiting: boolean;
            /**
             * Shared
             * @default false
             */
            shared: boolean;
            /**
             * Tags
             * @default []
             */
            tags: string[];
            /**
             * @description Only in the results of a search.
             * @default null
             */
            match: components["schemas"]["Match"] | null;
            /**
             * Created At
             * Format: date-time
             */
            created_at: string;
            /**
             * Updated At
             * Format: date-time
             */
            updated_at: string;
        };
        /**
         * Check
         * @description One of the policy's commands, run on one revision.
         */
        Check: {
            /** Revision Id */
            revision_id: string;
            /**
             * Sha256
             * @description The revision's.
             */
            sha256: string;
            /** Command */
            command: string;
            /** Passed */
            passed: boolean;
            /**
             * Exit Code
             * @description Null if it was ended at a limit.
             */
            exit_code: number | null;
            /**
             * Limit
             * @description Which ended it: `time`, `memory`, `output`, `processes` or `disk`. More may be added.
             * @default null
             */
            limit: string | null;
            /** Duration Ms */
            duration_ms: number;
            /**
             * Log
             * @description What it wrote, or the beginning and the end of that.
             */
            log: string;
        };
        /**
         * CheckFinished
         * @description Appends to the change's `checks`.
         */
        CheckFinished: {
            /**
             * @description discriminator enum property added by openapi-typescript
             * @enum {string}
             */
            type: "change.checked";
            check: components["schemas"]["Check"];
        };
        /**
         * CheckStarted
         * @description Sets `checker`.
         */
        CheckStarted: {
            /**
             * @description discriminator enum property added by openapi-typescript
             * @enum {string}
             */
            type: "check.started";
            /** Checker */
            checker: string;
        };
        /** Citation */
        Citation: {
            /** Turn Id */
            turn_id: string;
            /** Passage Id */
            passage_id: string;
            /**
             * Cited As
             * @description What the organizer wrote.
             */
            cited_as: string;
            /**
             * Quote
             * @description Cut from the stored turn by the server.
             */
            quote: string;
            /**
             * Reanchored
             * @description Whether the organizer named a passage that plainly did not match, and this one does.
             * @default false
             */
            reanchored: boolean;
            /**
             * Header
             * @description For a table's row: the table's header, to be quoted with it.
             * @default
             */
            header: string;
            /**
             * Sources
             * @description The passages of sources that the quoted passage cites.
             * @default []
             */
            sources: string[];
        };
        /** CitedSource */
        CitedSource: {
            /**
             * Id
             * @description `S1`, `S2`, … count up through the chat.
             */
            id: string;
            /**
             * Kind
             * @enum {string}
             */
            kind: "file" | "web" | "code" | "calculation";
            /** Title */
            title: string;
            /**
             * Url
             * @description Always http or https.
             * @default null
             */
            url: string | null;
            /**
             * Published
             * @description As the search service gave it.
             * @default null
             */
            published: string | null;
            /**
             * Path
             * @description For a file of the project. Its passages' numbers are its lines'.
             * @default null
             */
            path: string | null;
            /**
             * Removed
             * @description Whether these are lines that the diff removes, numbered as in the file before it.
             * @default false
             */
            removed: boolean;
            /**
             * Sha256
             * @description Of a file as it was uploaded, or else of the text that was read.
             */
            sha256: string;
            /**
             * Passages
             * @description Those that something in the run cites, in order.
             */
            passages: components["schemas"]["SourcePassage"][];
            /**
             * Withheld
             * @description Whether this is a private file in a share or a bundle. Then its passages have no text.
             * @default false
             */
            withheld: boolean;
        };
        /** Commit */
        Commit: {
            /** Revision Id */
            revision_id: string;
            /**
             * Sha256
             * @description The revision's.
             */
            sha256: string;
            /** Id */
            id: string;
            /** Tree */
            tree: string;
            /** Branch */
            branch: string;
            /**
             * Applied
             * @description It is recorded before its branch is made, and again with true after.
             */
            applied: boolean;
        };
        /**
         * CommitChanged
         * @description Sets the change's `commit`.
         */
        CommitChanged: {
            /**
             * @description discriminator enum property added by openapi-typescript
             * @enum {string}
             */
            type: "change.commit";
            commit: components["schemas"]["Commit"] | null;
        };
        /**
         * Compaction
         * @description Models read this in place of the chat's first runs. The runs themselves are kept.
         */
        Compaction: {
            /**
             * Runs
             * @description How many runs it stands for.
             */
            runs: number;
            /**
             * Summary
             * @description Markdown.
             */
            summary: string;
            /**
             * Files
             * @description The names of those runs' attachments, which models no longer get.
             */
            files: string[];
            /** Model */
            model: string;
            usage: components["schemas"]["Usage"];
            /**
             * Created At
             * Format: date-time
             */
            created_at: string;
        };
        /**
         * Context
         * @description The largest prompt and reply of the next run. All in tokens.
         */
        Context: {
            /**
             * Used Tokens
             * @description The sum of the three parts below.
             */
            used_tokens: number;
            /**
             * Limit Tokens
             * @description The smallest window among the seats and the organizer.
             */
            limit_tokens: number;
            /** Compact At */
            compact_at: number;
            /** Reject At */
            reject_at: number;
            /**
             * History Tokens
             * @description The context note, the summary and the runs since, with their files.
             */
            history_tokens: number;
            /**
             * Attachment Tokens
             * @description The files that were named in the request.
             */
            attachment_tokens: number;
            /**
             * Oversized
             * @description The IDs of those that are too large for the window, and so do not count.
             * @default []
             */
            oversized: string[];
            /**
             * Reserved Tokens
             * @description The instructions, any question, and what the rounds, searches and result will add.
             */
            reserved_tokens: number;
            /**
             * Limited By
             * @description The model with that window.
             */
            limited_by: string;
            /**
             * Compactable Tokens
             * @description About how much the server can free by compacting before it would refuse a question.
             */
            compactable_tokens: number;
            /**
             * Can Compact
             * @description Whether "compact now" has runs to fold. The latest run always stays.
             */
            can_compact: boolean;
            /** Compacting */
            compacting: boolean;
        };
        /**
         * CostRange
         * @description In US dollars, at list prices.
         */
        CostRange: {
            /**
             * Low
             * @description With short replies, and the earliest end that the protocol allows.
             */
            low: number;
            /**
             * Likely
             * @description With every round, and replies of a usual length.
             */
            likely: number;
            /**
             * High
             * @description With every round and tool use, and each reply and its reasoning at their limits.
             */
            high: number;
        };
        /** Count */
        Count: {
            /** Name */
            name: string;
            /** Chats */
            chats: number;
        };
        /** Critique */
        Critique: {
            /**
             * Refrain
             * @default false
             */
            refrain: boolean;
            /**
             * Points
             * @default []
             */
            points: components["schemas"]["Point"][];
            /**
             * Position
             * @description The seat's answer as it now stands: the turn's passages after those of its points.
             *
             *         It is one passage, but for a lead's final answer or revision, which is a whole text.
             * @default
             */
            position: string;
            /**
             * Moved By
             * @description The passages that changed this seat's mind.
             * @default []
             */
            moved_by: string[];
            /**
             * Dropped
             * @default []
             */
            dropped: components["schemas"]["DroppedPoint"][];
        };
        /**
         * DailyUsage
         * @description One model's calls on one day.
         */
        DailyUsage: {
            /**
             * Day
             * Format: date
             */
            day: string;
            /** Model */
            model: string;
            /** Calls */
            calls: number;
            /** Prompt Tokens */
            prompt_tokens: number;
            /** Completion Tokens */
            completion_tokens: number;
            /**
             * Cost Usd
             * @description Of the calls whose price is known.
             */
            cost_usd: number;
            /**
             * Unpriced Calls
             * @description Those that used tokens at no known price.
             */
            unpriced_calls: number;
        };
        /** Decision */
        Decision: {
            /** Id */
            id: string;
            /** Chat Id */
            chat_id: string;
            /** Run Id */
            run_id: string;
            /**
             * Question
             * @description The run's, with its middle left out if it is long.
             */
            question: string;
            /**
             * Answer
             * @description The opening of the conclusion, or of the brief's answer: what the outcome is about.
             */
            answer: string;
            /**
             * Outcome
             * @enum {string}
             */
            outcome: "accept" | "reject" | "modify";
            /**
             * Text
             * @description The person's own words.
             */
            text: string;
            /**
             * Result Sha256
             * @description Of the result that they had read.
             */
            result_sha256: string;
            /**
             * Supersedes
             * @description The run's decision before this one, which stays as it was.
             */
            supersedes: string | null;
            /**
             * Created At
             * Format: date-time
             */
            created_at: string;
        };
        /** DecisionList */
        DecisionList: {
            /** Items */
            items: components["schemas"]["Decision"][];
        };
        /**
         * Defaults
         * @description What holds for every council. An empty value leaves the choice to the catalog.
         */
        Defaults: {
            /** Has Search Key */
            has_search_key: boolean;
            /**
             * Organizers
             * @description The organizer, then its fallbacks.
             */
            organizers: string[];
            /**
             * Checker
             * @description A model, or `off`.
             */
            checker: string;
            /** Default Seats */
            default_seats: string[];
            /**
             * Curated Only
             * @description Whether signed-in users keep to the curated models, as guests do. Operators never do.
             */
            curated_only: boolean;
            /**
             * Set In
             * @description For each read-only field of `DefaultsChanges`, the variable or the file that sets it.
             */
            set_in: {
                [key: string]: string;
            };
        };
        /**
         * DefaultsChanges
         * @description A field that is left out or null stays as it is. An empty one is cleared.
         */
        DefaultsChanges: {
            /**
             * Search Key
             * @description Tavily's.
             * @default null
             */
            search_key?: string | null;
            /**
             * Organizers
             * @default null
             */
            organizers?: string[] | null;
            /**
             * Checker
             * @default null
             */
            checker?: string | null;
            /**
             * Default Seats
             * @default null
             */
            default_seats?: string[] | null;
            /**
             * Curated Only
             * @default null
             */
            curated_only?: boolean | null;
        };
        /** Diff */
        Diff: {
            /**
             * Base
             * @description The branch, tag or commit, as it was named.
             */
            base: string;
            /**
             * Files
             * @description The changed files that seats can read.
             */
            files: number;
            /** Added Lines */
            added_lines: number;
            /** Removed Lines */
            removed_lines: number;
            /**
             * Left Out
             * @description Changed files that no seat sees, such as binaries and files that usually hold secrets.
             * @default 0
             */
            left_out: number;
        };
        /**
         * Download
         * @description A local model on its way to being served.
         */
        Download: {
            /** Name */
            name: string;
            /**
             * Stage
             * @default waiting
             * @enum {string}
             */
            stage: "waiting" | "downloading" | "converting" | "loading" | "ready";
            /**
             * Done Bytes
             * @default 0
             */
            done_bytes: number;
            /** Total Bytes */
            total_bytes: number;
        };
        /**
         * DroppedPoint
         * @description A point that was left out of a critique. Nobody reads or cites it.
         */
        DroppedPoint: {
            /** Text */
            text: string;
            /** Target */
            target: string | null;
            /**
             * Reason
             * @enum {string}
             */
            reason: "MALFORMED" | "UNKNOWN_PASSAGE";
        };
        /** Estimate */
        Estimate: {
            /**
             * Hits
             * @description The most that the run can take.
             */
            hits: number;
            /** @description Null if a model has no known price. No figure is above the request's `max_cost_usd`. */
            cost_usd: components["schemas"]["CostRange"] | null;
            /**
             * Unpriced
             * @description The models of the run that have no known price.
             */
            unpriced: string[];
            /**
             * Least Cap Usd
             * @description The lowest `max_cost_usd` with which the run would be started.
             */
            least_cap_usd: number | null;
            /** @description How full the window would be, with the question. */
            context: components["schemas"]["Context"];
        };
        /**
         * Excerpt
         * @description Lines of one of a snapshot's files, as seats read them.
         */
        Excerpt: {
            /** Path */
            path: string;
            /**
             * Start
             * @description The number of the first of `lines`, from 1.
             */
            start: number;
            /** Lines */
            lines: string[];
            /** Total Lines */
            total_lines: number;
        };
        /** ExportedChat */
        ExportedChat: {
            /** Id */
            id: string;
            /**
             * Mode
             * @enum {string}
             */
            mode: "regular" | "auditable";
            /**
             * Title
             * @description Taken from the first question unless it was set. Empty before either.
             */
            title: string;
            /**
             * Running
             * @description Whether it has an active run, which may be one that waits.
             * @default false
             */
            running: boolean;
            /**
             * Waiting
             * @description Whether that run waits for the person.
             * @default false
             */
            waiting: boolean;
            /**
             * Shared
             * @default false
             */
            shared: boolean;
            /**
             * Tags
             * @default []
             */
            tags: string[];
            /**
             * @description Only in the results of a search.
             * @default null
             */
            match: components["schemas"]["Match"] | null;
            /**
             * Created At
             * Format: date-time
             */
            created_at: string;
            /**
             * Updated At
             * Format: date-time
             */
            updated_at: string;
            /**
             * Context Note
             * @description Given to the seats and the organizer in every call of this chat.
             */
            context_note: string;
            /**
             * Saved
             * @description False for a guest's chat, which lives in memory and expires.
             */
            saved: boolean;
            /**
             * Runs
             * @description Oldest first.
             * @default []
             */
            runs: components["schemas"]["Run"][];
            /**
             * Earlier Runs
             * @description How many runs before these were left out, because only the `latest` were asked for.
             * @default 0
             */
            earlier_runs: number;
            /**
             * @description The latest snapshot of the project that its next question is about.
             * @default null
             */
            project: components["schemas"]["Snapshot"] | null;
            /** @default null */
            compaction: components["schemas"]["Compaction"] | null;
            /**
             * Decisions
             * @description On all its runs, oldest first. A run's last one stands.
             * @default []
             */
            decisions: components["schemas"]["Decision"][];
            /** @description What its share link shows. The link itself is left out, as tokens are. */
            snapshot: components["schemas"]["SharedChat"] | null;
            /**
             * Attachments
             * @default []
             */
            attachments: components["schemas"]["AttachmentText"][];
            /**
             * Project Snapshots
             * @default []
             */
            project_snapshots: components["schemas"]["ExportedSnapshot"][];
        };
        /** ExportedSnapshot */
        ExportedSnapshot: {
            /**
             * Sha256
             * @description Of its paths, their text and its diff.
             */
            sha256: string;
            /** Name */
            name: string;
            /**
             * Project Id
             * @description Of the server's folder, which is read again for each question. Null for an upload.
             * @default null
             */
            project_id: string | null;
            /** Files */
            files: number;
            /** Size Bytes */
            size_bytes: number;
            /**
             * Left Out
             * @description How many files and folders. Its report names them.
             * @default 0
             */
            left_out: number;
            /**
             * Masked
             * @description How many keys were masked in the files that it has.
             * @default 0
             */
            masked: number;
            /** @default null */
            diff: components["schemas"]["Diff"] | null;
            /**
             * Created At
             * Format: date-time
             */
            created_at: string;
            /**
             * Left Out Paths
             * @description At most 1,000, among them some for each reason that applies.
             */
            left_out_paths: components["schemas"]["LeftOut"][];
            /**
             * Masked Files
             * @description At most 1,000.
             */
            masked_files: components["schemas"]["MaskedFile"][];
            /**
             * Texts
             * @description By each file's path, its key in the account's `project_texts`.
             */
            texts: {
                [key: string]: string;
            };
            /**
             * Changed Files
             * @description Those of the diff, each with its `path`, `status`, `hunks` and `old_path`.
             */
            changed_files: {
                [key: string]: unknown;
            }[];
        };
        /**
         * Failure
         * @description Why a call or a run failed. It never holds a key.
         */
        Failure: {
            /** Code */
            code: string;
            /** Message */
            message: string;
            /** Remedy */
            remedy: string;
        };
        /** FieldError */
        FieldError: {
            /** Field */
            field: string;
            /** Message */
            message: string;
            /**
             * Limit
             * @default null
             */
            limit: number | null;
        };
        /** FilePatch */
        FilePatch: {
            /** Path */
            path: string;
            /**
             * Status
             * @enum {string}
             */
            status: "added" | "changed" | "deleted";
            /** Old Mode */
            old_mode: string | null;
            /**
             * New Mode
             * @description Git's: `100644` for a file, `100755` if it is executable, `120000` for a link.
             */
            new_mode: string | null;
            /**
             * Binary
             * @description Whether `diff` holds bytes, as it does for all that is not UTF-8 text.
             */
            binary: boolean;
            /** Added Lines */
            added_lines: number;
            /** Removed Lines */
            removed_lines: number;
            /**
             * Diff
             * @description Git's diff from the base commit, from its `diff --git` line on.
             */
            diff: string;
        };
        /** Finding */
        Finding: {
            /**
             * Severity
             * @enum {string}
             */
            severity: "blocking" | "major" | "minor";
            /**
             * Cites
             * @description Lines of code or of a log, such as `S3.12`. Their text is in the run's `sources`.
             */
            cites: string[];
            /** Text */
            text: string;
        };
        /**
         * Gate
         * @description A wait for the person.
         */
        Gate: {
            /** Key */
            key: string;
            /**
             * Kind
             * @default steer
             * @enum {string}
             */
            kind: "steer" | "question" | "plan" | "patch";
            /**
             * Sha256
             * @description Of the plan or the patch that is to be approved.
             * @default null
             */
            sha256: string | null;
            /** Title */
            title: string;
            /**
             * After Round
             * @description The last round that has been held, or -1 before the first.
             */
            after_round: number;
            /**
             * Questions
             * @description At a `question` gate: one to three.
             * @default []
             */
            questions: components["schemas"]["Question"][];
        };
        /** GateAnswer */
        GateAnswer: {
            /**
             * Key
             * @description Of the gate at which the run waits.
             */
            key: string;
            /**
             * Sha256
             * @description The gate's, where it has one.
             * @default null
             */
            sha256?: string | null;
            /**
             * Outcome
             * @description `reject` skips the questions, or at a pause the remaining rounds. The others go on.
             *
             *         At a `plan` or a `patch` gate, `reject` ends the change, and `modify` needs a `note`.
             * @enum {string}
             */
            outcome: "accept" | "reject" | "modify";
            /**
             * Note
             * @description A steering note, or one answer to all the questions that `answers` leaves open.
             * @default
             */
            note?: string;
            /**
             * Answers
             * @description In the order of the gate's questions. An empty one skips its question.
             * @default []
             */
            answers?: string[];
        };
        /** IdentityProvider */
        IdentityProvider: {
            /** Id */
            id: string;
            /** Name */
            name: string;
        };
        /**
         * Inquiry
         * @description What one seat wants to know, or those of all the seats' questions that were chosen.
         */
        Inquiry: {
            /** Step */
            step: string;
            /**
             * Questions
             * @description Empty if the seat had none, or its call failed.
             */
            questions: components["schemas"]["Question"][];
        };
        /**
         * InquiryFinished
         * @description Appends to `inquiries`.
         */
        InquiryFinished: {
            /**
             * @description discriminator enum property added by openapi-typescript
             * @enum {string}
             */
            type: "inquiry.finished";
            inquiry: components["schemas"]["Inquiry"];
        };
        /** IssuedApiToken */
        IssuedApiToken: {
            /** Id */
            id: string;
            /** Name */
            name: string;
            /**
             * Created At
             * Format: date-time
             */
            created_at: string;
            /**
             * Token
             * @description Shown this once.
             */
            token: string;
        };
        /**
         * Judgement
         * @description Whether the positions still differed in substance after a round.
         */
        Judgement: {
            /** Step */
            step: string;
            /** After Round */
            after_round: number;
            /** Model */
            model: string;
            /**
             * Verdict
             * @description `unknown` if the judge failed, or did not cite what it takes to end a debate.
             * @enum {string}
             */
            verdict: "differ" | "settled" | "nothing_new" | "unknown";
            /**
             * Reason
             * @description The judge's words. Empty for `unknown`.
             */
            reason: string;
            /** Quotes */
            quotes: components["schemas"]["Quote"][];
        };
        /** KeyExchange */
        KeyExchange: {
            /**
             * Url
             * @description Send the browser here. It comes back to `/providers/callback` with `code`.
             */
            url: string;
            /**
             * Attempt
             * @description Keep it in this tab until then. It works only for the login that began the exchange.
             */
            attempt: string;
        };
        /** KeyExchangeReturn */
        KeyExchangeReturn: {
            /** Attempt */
            attempt: string;
            /** Code */
            code: string;
        };
        /** LeftOut */
        LeftOut: {
            /**
             * Path
             * @description A folder's ends with a slash.
             */
            path: string;
            /**
             * Reason
             * @description A code, such as `ignored`, `secret` or `binary`. More may be added.
             */
            reason: string;
            /**
             * Message
             * @description The reason in words. It is the same for all that have this `reason`.
             */
            message: string;
        };
        /**
         * Location
         * @description Lines of the project that a claim leads to. Their text is in the run's `sources`.
         */
        Location: {
            /**
             * Source Id
             * @description Line 14 is that source's passage `S2.14`.
             */
            source_id: string;
            /** Path */
            path: string;
            /** Start */
            start: number;
            /**
             * End
             * @description The last line, which belongs to it.
             */
            end: number;
            /**
             * Removed
             * @description Whether the diff removes these lines. They are then numbered as in the file before it.
             * @default false
             */
            removed: boolean;
        };
        /**
         * Lock
         * @description A task's hold on one path.
         */
        Lock: {
            /** Path */
            path: string;
            /** Run Id */
            run_id: string;
            /** Chat Id */
            chat_id: string;
            /** Task Id */
            task_id: string;
            /**
             * Expires At
             * Format: date-time
             * @description Unless it is renewed.
             */
            expires_at: string;
        };
        /** LockList */
        LockList: {
            /** Items */
            items: components["schemas"]["Lock"][];
        };
        /**
         * LocksChanged
         * @description Removes the task's entry from the change's `locks`, and appends this one.
         */
        LocksChanged: {
            /**
             * @description discriminator enum property added by openapi-typescript
             * @enum {string}
             */
            type: "change.locks";
            locks: components["schemas"]["TaskLocks"];
        };
        /** Login */
        Login: {
            /**
             * Token
             * @description Send it as `Authorization: Bearer`.
             */
            token: string;
            user: components["schemas"]["User"];
        };
        /** MaskedFile */
        MaskedFile: {
            /** Path */
            path: string;
            /** Lines */
            lines: number[];
        };
        /**
         * Match
         * @description Where a search found its words, if that was in what the models wrote.
         */
        Match: {
            /** Run Id */
            run_id: string;
            /**
             * Turn Id
             * @description Null for the conclusion or the brief.
             */
            turn_id: string | null;
            /** Excerpt */
            excerpt: string;
        };
        /** Me */
        Me: {
            /** @description Null for a guest. */
            user: components["schemas"]["User"] | null;
            /**
             * Is Operator
             * @default false
             */
            is_operator: boolean;
            quota: components["schemas"]["Quota"];
            /**
             * Max Question Chars
             * @description The longest question, together with its context note, in code points.
             */
            max_question_chars: number;
            /** Guests Allowed */
            guests_allowed: boolean;
            /**
             * Identity Providers
             * @description Empty when only the operator's tokens and links sign anyone in.
             */
            identity_providers: components["schemas"]["IdentityProvider"][];
        };
        /**
         * Misreport
         * @description A seat cited a source that, as the checker reads it, says otherwise.
         */
        Misreport: {
            /** Seat */
            seat: string | null;
            /**
             * Passage Id
             * @description The seat's passage. Both are null if the checker did not say which of several it was.
             */
            passage_id: string | null;
            /** Quote */
            quote: string | null;
            /**
             * Conflicts With
             * @description The source's passages.
             */
            conflicts_with: string[];
            /** Reason */
            reason: string;
        };
        /** Model */
        Model: {
            /** Id */
            id: string;
            /** Name */
            name: string;
            /** Vendor */
            vendor: string;
            /** Provider */
            provider: string;
            /**
             * Context Length
             * @default null
             */
            context_length: number | null;
            /**
             * Prompt Usd Per 1M
             * @default null
             */
            prompt_usd_per_1m: number | null;
            /**
             * Completion Usd Per 1M
             * @default null
             */
            completion_usd_per_1m: number | null;
            /**
             * Cache Read Usd Per 1M
             * @description For the part of a prompt that the provider's cache serves.
             * @default null
             */
            cache_read_usd_per_1m: number | null;
            /**
             * Cache Write Usd Per 1M
             * @description For the part of a prompt that the provider stores in its cache.
             * @default null
             */
            cache_write_usd_per_1m: number | null;
            /**
             * Small
             * @description A small local model: it shows how the product works and is no basis for decisions.
             * @default false
             */
            small: boolean;
            /**
             * Tools
             * @description Whether it can search, as far as is known.
             * @default true
             */
            tools: boolean;
            /**
             * Images
             * @description Whether it is sent attached images.
             * @default false
             */
            images: boolean;
            /**
             * Reasoning
             * @description Whether it is known to reason before it answers, which is billed as output.
             * @default false
             */
            reasoning: boolean;
            /**
             * Agent
             * @description A coding agent on the server's machine, for operators.
             * @default false
             */
            agent: boolean;
            /**
             * Reads Files
             * @description For an agent: whether it is known to read files with tools of its own.
             * @default false
             */
            reads_files: boolean;
            /**
             * Curated
             * @description False for one that its provider merely lists. Those come last, and guests get none.
             * @default true
             */
            curated: boolean;
        };
        /** ModelList */
        ModelList: {
            /**
             * Status
             * @description Poll while `preparing`. When `unavailable`, `problems` says what to do.
             * @enum {string}
             */
            status: "ready" | "preparing" | "unavailable";
            /** Models */
            models: components["schemas"]["Model"][];
            /** Default Seats */
            default_seats: string[];
            /**
             * Organizers
             * @description The organizer, then its fallbacks.
             */
            organizers: string[];
            /**
             * Checker
             * @description The model that checks the organizer's briefs, for one more hit. Null when that is off.
             * @default null
             */
            checker: string | null;
            /**
             * Search
             * @description Whether the server has a key for web search.
             * @default false
             */
            search: boolean;
            /**
             * Can Set Up
             * @description True for an operator on a server that has no provider, and falls back on small models.
             * @default false
             */
            can_set_up: boolean;
            /**
             * Awaits Download
             * @description While `preparing`: nothing is fetched until this is asked without `download=false`.
             * @default false
             */
            awaits_download: boolean;
            /** Downloads */
            downloads: components["schemas"]["Download"][];
            /**
             * Problems
             * @description Some providers may have a problem while the others are `ready`.
             */
            problems: components["schemas"]["Failure"][];
        };
        /** NewApiToken */
        NewApiToken: {
            /** Name */
            name: string;
        };
        /** NewChat */
        NewChat: {
            /**
             * Mode
             * @enum {string}
             */
            mode: "regular" | "auditable";
            /**
             * Context Note
             * @default null
             */
            context_note?: string | null;
            /**
             * Project Id
             * @description One of `GET /projects`, for operators.
             * @default null
             */
            project_id?: string | null;
            /**
             * Diff
             * @description With `project_id`: the branch, tag or commit to compare the folder with.
             * @default null
             */
            diff?: string | null;
        };
        /** NewDecision */
        NewDecision: {
            /**
             * Outcome
             * @enum {string}
             */
            outcome: "accept" | "reject" | "modify";
            /** Text */
            text: string;
            /**
             * Result Sha256
             * @description The run's, as it was shown.
             */
            result_sha256: string;
            /**
             * Seen Ids
             * @description The run's decisions that were shown, if any. Given this, it supersedes no other.
             * @default null
             */
            seen_ids?: string[] | null;
        };
        /** NewEstimate */
        NewEstimate: {
            /**
             * Models
             * @description One model per seat; a model may sit twice. Left out, the default seats are used.
             *
             *         The first leads. `direct` seats only that one, and the other protocols need two or more.
             * @default null
             */
            models?: string[] | null;
            /**
             * Roles
             * @description A role's ID or null for each of `models`, in their order.
             * @default null
             */
            roles?: (string | null)[] | null;
            /**
             * Template
             * @description Sets the organizer's focus, and `roles`, `rounds` and `protocol` where they are left out.
             * @default null
             */
            template?: string | null;
            /**
             * Protocol
             * @description Or `consult`, `resolve`, `direct` or `change`.
             * @default debate
             */
            protocol?: string;
            /**
             * Rounds
             * @description A debate's critique rounds, or the most reviews of `resolve` or revisions of a change's task.
             *
             *         The last two have 3 if it is left out.
             * @default 1
             */
            rounds?: number;
            /**
             * Web Search
             * @description Lets the seats search the web. Needs a login.
             * @default false
             */
            web_search?: boolean;
            /**
             * Pause
             * @description Has the run wait after each round. After the last, only the organizer can be steered.
             * @default false
             */
            pause?: boolean;
            /**
             * Until Settled
             * @description Has a judge end a debate once the positions no longer differ. Other protocols ignore it.
             * @default false
             */
            until_settled?: boolean;
            /**
             * May Ask
             * @description Lets the seats put questions to the person first. The run then waits at a `question` gate.
             * @default false
             */
            may_ask?: boolean;
            /**
             * Max Cost Usd
             * @description The run skips what would take it past this. Every model in it must have a known price.
             * @default null
             */
            max_cost_usd?: number | null;
            /**
             * Question
             * @default
             */
            question?: string;
            /**
             * Attachment Ids
             * @description Files that were uploaded to this chat.
             * @default []
             */
            attachment_ids?: string[];
            /**
             * Prior Art Ids
             * @description Decisions of the caller's own, to show to the council.
             * @default []
             */
            prior_art_ids?: string[];
            /**
             * Origin
             * @default api
             * @enum {string}
             */
            origin?: "web" | "cli" | "mcp" | "api";
            /**
             * About Turn
             * @description For `direct`: a turn of this chat. Its seat answers, in place of `models` and `roles`.
             * @default null
             */
            about_turn?: string | null;
            /**
             * Patch
             * @description For `change`: a diff that was written elsewhere. All seats review it, and none plans.
             * @default null
             */
            patch?: string | null;
            /**
             * Implementers
             * @description For `change`: so many of `models`, from the first, implement. The others review.
             * @default 1
             */
            implementers?: number;
            /**
             * Chat Id
             * @description The chat in which it would be asked. Its history and files then count.
             * @default null
             */
            chat_id?: string | null;
            /**
             * Mode
             * @description For a new chat, where it is `regular` if left out.
             * @default null
             */
            mode?: ("regular" | "auditable") | null;
        };
        /** NewPreset */
        NewPreset: {
            /**
             * Models
             * @description One model per seat; a model may sit twice. Left out, the default seats are used.
             *
             *         The first leads. `direct` seats only that one, and the other protocols need two or more.
             * @default null
             */
            models?: string[] | null;
            /**
             * Roles
             * @description A role's ID or null for each of `models`, in their order.
             * @default null
             */
            roles?: (string | null)[] | null;
            /**
             * Template
             * @description Sets the organizer's focus, and `roles`, `rounds` and `protocol` where they are left out.
             * @default null
             */
            template?: string | null;
            /**
             * Protocol
             * @description Or `consult`, `resolve`, `direct` or `change`.
             * @default debate
             */
            protocol?: string;
            /**
             * Rounds
             * @description A debate's critique rounds, or the most reviews of `resolve` or revisions of a change's task.
             *
             *         The last two have 3 if it is left out.
             * @default 1
             */
            rounds?: number;
            /**
             * Web Search
             * @description Lets the seats search the web. Needs a login.
             * @default false
             */
            web_search?: boolean;
            /**
             * Pause
             * @description Has the run wait after each round. After the last, only the organizer can be steered.
             * @default false
             */
            pause?: boolean;
            /**
             * Until Settled
             * @description Has a judge end a debate once the positions no longer differ. Other protocols ignore it.
             * @default false
             */
            until_settled?: boolean;
            /**
             * May Ask
             * @description Lets the seats put questions to the person first. The run then waits at a `question` gate.
             * @default false
             */
            may_ask?: boolean;
            /**
             * Max Cost Usd
             * @description The run skips what would take it past this. Every model in it must have a known price.
             * @default null
             */
            max_cost_usd?: number | null;
            /**
             * Name
             * @description A preset of the same name is replaced.
             */
            name: string;
        };
        /** NewProvider */
        NewProvider: {
            /** Kind */
            kind: string;
            /**
             * Key
             * @description Left out, the stored key stays, but only with the same kind and address. Empty removes it.
             * @default null
             */
            key?: string | null;
            /**
             * Base Url
             * @description Left out, it is the kind's own.
             * @default null
             */
            base_url?: string | null;
            /**
             * Models
             * @description Offered even if the provider does not list them.
             * @default []
             */
            models?: string[];
        };
        /** NewRun */
        NewRun: {
            /**
             * Models
             * @description One model per seat; a model may sit twice. Left out, the default seats are used.
             *
             *         The first leads. `direct` seats only that one, and the other protocols need two or more.
             * @default null
             */
            models?: string[] | null;
            /**
             * Roles
             * @description A role's ID or null for each of `models`, in their order.
             * @default null
             */
            roles?: (string | null)[] | null;
            /**
             * Template
             * @description Sets the organizer's focus, and `roles`, `rounds` and `protocol` where they are left out.
             * @default null
             */
            template?: string | null;
            /**
             * Protocol
             * @description Or `consult`, `resolve`, `direct` or `change`.
             * @default debate
             */
            protocol?: string;
            /**
             * Rounds
             * @description A debate's critique rounds, or the most reviews of `resolve` or revisions of a change's task.
             *
             *         The last two have 3 if it is left out.
             * @default 1
             */
            rounds?: number;
            /**
             * Web Search
             * @description Lets the seats search the web. Needs a login.
             * @default false
             */
            web_search?: boolean;
            /**
             * Pause
             * @description Has the run wait after each round. After the last, only the organizer can be steered.
             * @default false
             */
            pause?: boolean;
            /**
             * Until Settled
             * @description Has a judge end a debate once the positions no longer differ. Other protocols ignore it.
             * @default false
             */
            until_settled?: boolean;
            /**
             * May Ask
             * @description Lets the seats put questions to the person first. The run then waits at a `question` gate.
             * @default false
             */
            may_ask?: boolean;
            /**
             * Max Cost Usd
             * @description The run skips what would take it past this. Every model in it must have a known price.
             * @default null
             */
            max_cost_usd?: number | null;
            /** Question */
            question: string;
            /**
             * Attachment Ids
             * @description Files that were uploaded to this chat.
             * @default []
             */
            attachment_ids?: string[];
            /**
             * Prior Art Ids
             * @description Decisions of the caller's own, to show to the council.
             * @default []
             */
            prior_art_ids?: string[];
            /**
             * Origin
             * @default api
             * @enum {string}
             */
            origin?: "web" | "cli" | "mcp" | "api";
            /**
             * About Turn
             * @description For `direct`: a turn of this chat. Its seat answers, in place of `models` and `roles`.
             * @default null
             */
            about_turn?: string | null;
            /**
             * Patch
             * @description For `change`: a diff that was written elsewhere. All seats review it, and none plans.
             * @default null
             */
            patch?: string | null;
            /**
             * Implementers
             * @description For `change`: so many of `models`, from the first, implement. The others review.
             * @default 1
             */
            implementers?: number;
        };
        /** NewSignIn */
        NewSignIn: {
            /** Provider */
            provider: string;
        };
        /** NewSnapshot */
        NewSnapshot: {
            /** Project Id */
            project_id: string;
            /**
             * Diff
             * @description A branch, tag or commit. The seats are shown what has changed since the work left it.
             * @default null
             */
            diff?: string | null;
        };
        /** NewSteering */
        NewSteering: {
            /**
             * Note
             * @default
             */
            note?: string;
            /**
             * To Result
             * @description Skips the remaining rounds.
             * @default false
             */
            to_result?: boolean;
            /**
             * After Round
             * @description The pause that is meant. With it, a repeated request cannot also end the next one.
             * @default null
             */
            after_round?: number | null;
        };
        /**
         * Notice
         * @description Something the reader should know before trusting the result.
         */
        Notice: {
            /** Code */
            code: string;
            /** Message */
            message: string;
        };
        /**
         * NoticeAdded
         * @description Appends to `notices`.
         */
        NoticeAdded: {
            /**
             * @description discriminator enum property added by openapi-typescript
             * @enum {string}
             */
            type: "notice";
            notice: components["schemas"]["Notice"];
        };
        /**
         * Omission
         * @description Dissent that the brief left out: a challenge that is still open, or a seat never cited.
         */
        Omission: {
            /** Seat */
            seat: string;
            /**
             * Passage Id
             * @description The challenge. Null when it is the whole seat that is never cited.
             * @default null
             */
            passage_id: string | null;
            /**
             * Target
             * @description The passage that was challenged.
             * @default null
             */
            target: string | null;
            /**
             * Quote
             * @default null
             */
            quote: string | null;
        };
        /**
         * Passage
         * @description A citable slice of a turn's `text`. Offsets count code points, not UTF-16 units.
         */
        Passage: {
            /** Id */
            id: string;
            /** Start */
            start: number;
            /** End */
            end: number;
            /**
             * Sources
             * @description The passages of sources that it cites.
             * @default []
             */
            sources: string[];
            /**
             * @description The heading that it stands under.
             * @default null
             */
            heading: components["schemas"]["Slice"] | null;
            /**
             * @description For a table's row: the table's header.
             * @default null
             */
            header: components["schemas"]["Slice"] | null;
        };
        /** Plan */
        Plan: {
            /**
             * Sha256
             * @description Of `summary` and `tasks`, as canonical JSON.
             */
            sha256: string;
            /**
             * Turn Id
             * @description Null for a patch that was written elsewhere, whose plan is its one task.
             */
            turn_id: string | null;
            /** Summary */
            summary: string;
            /** Tasks */
            tasks: components["schemas"]["Task"][];
        };
        /**
         * PlanProposed
         * @description Appends to the change's `plans`.
         */
        PlanProposed: {
            /**
             * @description discriminator enum property added by openapi-typescript
             * @enum {string}
             */
            type: "change.planned";
            plan: components["schemas"]["Plan"];
        };
        /** Point */
        Point: {
            /**
             * Stance
             * @enum {string}
             */
            stance: "agree" | "challenge" | "extend";
            /**
             * Target
             * @description The passage that this point answers.
             */
            target: string;
            /** Text */
            text: string;
            /**
             * Passage Id
             * @description The passage that holds this point in its own turn.
             */
            passage_id: string;
        };
        /**
         * Policy
         * @description What `.roundtable/policy.toml` says in the base commit.
         */
        Policy: {
            /**
             * Sha256
             * @description Of the file. Null if the base commit has none.
             * @default null
             */
            sha256: string | null;
            /**
             * Checks
             * @description Shell commands. With none, nothing is tested.
             * @default []
             */
            checks: string[];
            /**
             * @default {
             *       "low": 1,
             *       "medium": 1,
             *       "high": 2
             *     }
             */
            approvals: components["schemas"]["Approvals"];
            /**
             * Toolchain
             * @description The paths that checks can read besides the system's, as the policy writes them.
             * @default []
             */
            toolchain: string[];
            /**
             * Wrapper
             * @description The command that confines the checks in place of our sandbox, if the policy names one.
             * @default []
             */
            wrapper: string[];
        };
        /**
         * Preset
         * @description A council that a user saved. Its fields from `models` on are those of a new run.
         */
        Preset: {
            /** Id */
            id: string;
            /** Name */
            name: string;
            /**
             * Created At
             * Format: date-time
             */
            created_at: string;
            /** Models */
            models: string[];
            /** Roles */
            roles: (string | null)[];
            /** Template */
            template: string | null;
            /** Rounds */
            rounds: number;
            /** Web Search */
            web_search: boolean;
            /** Pause */
            pause: boolean;
            /**
             * Protocol
             * @default debate
             */
            protocol: string;
            /**
             * Until Settled
             * @default false
             */
            until_settled: boolean;
            /**
             * May Ask
             * @default false
             */
            may_ask: boolean;
            /**
             * Max Cost Usd
             * @default null
             */
            max_cost_usd: number | null;
        };
        /** PresetList */
        PresetList: {
            /**
             * Items
             * @description By name.
             */
            items: components["schemas"]["Preset"][];
        };
        /** PriorArtQuery */
        PriorArtQuery: {
            /** Question */
            question: string;
        };
        /** Problem */
        Problem: {
            /**
             * Type
             * @default about:blank
             */
            type: string;
            /** Title */
            title: string;
            /** Status */
            status: number;
            /**
             * Code
             * @description Stable: branch on this, and show `detail`.
             */
            code: string;
            /**
             * Detail
             * @description Sentences for a person. `errors` names the fields.
             */
            detail: string;
            /**
             * Errors
             * @default []
             */
            errors: components["schemas"]["FieldError"][];
            /**
             * @description When there are too few hits: the allowance that has too few.
             * @default null
             */
            quota: components["schemas"]["Quota"] | null;
            /**
             * Needed Hits
             * @default null
             */
            needed_hits: number | null;
        };
        /**
         * Progress
         * @description Worked out from the rest of the change, so that no client derives it.
         */
        Progress: {
            /**
             * Tasks
             * @description Those of the latest plan, and `all` where it has several.
             * @default []
             */
            tasks: components["schemas"]["TaskProgress"][];
            /**
             * Revisions
             * @default []
             */
            revisions: components["schemas"]["RevisionProgress"][];
            /**
             * Final Revision Id
             * @description The latest revision of the whole change: the one that is approved, applied and exported.
             * @default null
             */
            final_revision_id: string | null;
        };
        /**
         * ProgressChanged
         * @description Replaces the change's `progress`.
         */
        ProgressChanged: {
            /**
             * @description discriminator enum property added by openapi-typescript
             * @enum {string}
             */
            type: "change.progress";
            progress: components["schemas"]["Progress"];
        };
        /**
         * Project
         * @description A folder that the server was started with.
         */
        Project: {
            /** Id */
            id: string;
            /** Name */
            name: string;
            /**
             * Can Change
             * @description Whether it is the top of a git repository, on which the protocol `change` can be run.
             * @default false
             */
            can_change: boolean;
        };
        /** ProjectList */
        ProjectList: {
            /**
             * Items
             * @description Empty for all but operators.
             */
            items: components["schemas"]["Project"][];
        };
        /** Provider */
        Provider: {
            /** Name */
            name: string;
            /** Kind */
            kind: string;
            /** Base Url */
            base_url: string;
            /** Has Key */
            has_key: boolean;
            /**
             * Read Only
             * @description Whether it comes from the environment or the file.
             */
            read_only: boolean;
            /**
             * Set In
             * @description If so, the variable or the file.
             */
            set_in: string | null;
            /**
             * Models
             * @description Those that were named for it, as for Azure's deployments.
             */
            models: string[];
            /**
             * Offered
             * @description How many models it offers.
             */
            offered: number;
            problem: components["schemas"]["Failure"] | null;
        };
        /** ProviderKind */
        ProviderKind: {
            /** Id */
            id: string;
            /** Name */
            name: string;
            /**
             * Base Url
             * @description Null if each provider of the kind has its own address, which must then be given.
             */
            base_url: string | null;
            /** Needs Key */
            needs_key: boolean;
            /**
             * Needs Models
             * @description Whether it has no listing, so that its models must be named.
             */
            needs_models: boolean;
        };
        /** ProviderList */
        ProviderList: {
            /**
             * Items
             * @description In order of preference.
             */
            items: components["schemas"]["Provider"][];
            /** Kinds */
            kinds: components["schemas"]["ProviderKind"][];
        };
        /**
         * Question
         * @description A fact that a seat needs of the person.
         */
        Question: {
            /** Text */
            text: string;
            /** Seat */
            seat: string;
        };
        /**
         * Quota
         * @description An allowance of hits: a guest's is for life, a user's for the day (UTC).
         *
         *     `limit` and `remaining` are null for a caller who has no limit.
         */
        Quota: {
            /**
             * Limit
             * @default null
             */
            limit: number | null;
            /**
             * Used
             * @description The hits counted against the limit, with those held for runs under way.
             * @default 0
             */
            used: number;
            /**
             * Remaining
             * @default null
             */
            remaining: number | null;
        };
        /**
         * Quote
         * @description A seat's words, cut from its turn by the server.
         */
        Quote: {
            /** Seat */
            seat: string;
            /** Turn Id */
            turn_id: string;
            /**
             * Passage Id
             * @description Null in Regular, where a turn has no passages.
             */
            passage_id: string | null;
            /** Text */
            text: string;
        };
        /** RejectedItem */
        RejectedItem: {
            /** Text */
            text: string;
            /** Cites */
            cites: string[];
            /**
             * Reason
             * @enum {string}
             */
            reason: "MALFORMED" | "NO_CITATION" | "UNKNOWN_TURN" | "UNKNOWN_PASSAGE" | "TURN_NOT_CITABLE" | "SINGLE_VOICE" | "FIGURE_NOT_IN_SOURCE" | "UNSUPPORTED";
            /**
             * Detail
             * @description The reason in plain words, naming the citation or figure at fault, or the checker's own.
             */
            detail: string;
            /**
             * Section
             * @default null
             */
            section: ("answer" | "agreement" | "disagreement" | "insight" | "risk" | "open_question" | "next_step") | null;
            /**
             * Citations
             * @description Those of `cites` that name a real passage. Empty before rules 2.
             * @default []
             */
            citations: components["schemas"]["Citation"][];
            /**
             * Conflicts With
             * @description The passages of sources that contradict it.
             * @default []
             */
            conflicts_with: string[];
            /**
             * Severity
             * @description Of a finding that the validator rejected. The defect that it names may still be real.
             * @default null
             */
            severity: ("blocking" | "major" | "minor") | null;
        };
        /**
         * ResultDelta
         * @description Appends to `conclusion_draft`. A brief never streams.
         */
        ResultDelta: {
            /**
             * @description discriminator enum property added by openapi-typescript
             * @enum {string}
             */
            type: "result.delta";
            /** Text */
            text: string;
        };
        /**
         * ResultFinished
         * @description Sets the run's fields of the same names, and clears `conclusion_draft`.
         */
        ResultFinished: {
            /**
             * @description discriminator enum property added by openapi-typescript
             * @enum {string}
             */
            type: "result.finished";
            /**
             * Conclusion
             * @default null
             */
            conclusion: string | null;
            /** @default null */
            brief: components["schemas"]["Brief"] | null;
            /**
             * Result Sha256
             * @default null
             */
            result_sha256: string | null;
            /**
             * Result Turn
             * @default null
             */
            result_turn: string | null;
            /**
             * Open Objections
             * @default []
             */
            open_objections: components["schemas"]["Quote"][];
        };
        /**
         * ResultStarted
         * @description Sets `organizer`, and clears `checker` and `conclusion_draft`.
         */
        ResultStarted: {
            /**
             * @description discriminator enum property added by openapi-typescript
             * @enum {string}
             */
            type: "result.started";
            /** Organizer */
            organizer: string;
        };
        /** Review */
        Review: {
            /** Revision Id */
            revision_id: string;
            /**
             * Sha256
             * @description The revision's.
             */
            sha256: string;
            /** Seat */
            seat: string;
            /** Turn Id */
            turn_id: string;
            /**
             * Verdict
             * @description Null if the call failed, or its reply could not be read and held no objection.
             */
            verdict: ("approve" | "request_changes" | "veto") | null;
            /**
             * Findings
             * @default []
             */
            findings: components["schemas"]["Finding"][];
            /**
             * Unread
             * @description The changed files whose whole diff the seat had no room for.
             * @default []
             */
            unread: string[];
        };
        /**
         * ReviewFinished
         * @description Appends to the change's `reviews`.
         */
        ReviewFinished: {
            /**
             * @description discriminator enum property added by openapi-typescript
             * @enum {string}
             */
            type: "change.reviewed";
            review: components["schemas"]["Review"];
        };
        /**
         * Revision
         * @description One version of a task's patch. It includes the work of the tasks that it waits for.
         */
        Revision: {
            /**
             * Id
             * @description `R1`, `R2`, … through the run.
             */
            id: string;
            /** Task Id */
            task_id: string;
            /**
             * Sha256
             * @description Of the base commit's ID, a newline, and each file's `diff` in turn.
             */
            sha256: string;
            /**
             * Turn Id
             * @description The implementer's turn. Null for a combination of tasks, or a patch written elsewhere.
             */
            turn_id: string | null;
            /**
             * Files
             * @description In path order.
             */
            files: components["schemas"]["FilePatch"][];
            risk: components["schemas"]["Risk"];
            /**
             * Faults
             * @description Why it was sent back unchecked, such as an edit outside the task's locks.
             * @default []
             */
            faults: string[];
        };
        /**
         * RevisionMade
         * @description Appends to the change's `revisions`.
         */
        RevisionMade: {
            /**
             * @description discriminator enum property added by openapi-typescript
             * @enum {string}
             */
            type: "change.revised";
            revision: components["schemas"]["Revision"];
        };
        /** RevisionProgress */
        RevisionProgress: {
            /** Revision Id */
            revision_id: string;
            /**
             * State
             * @description `unapproved` has too few approving reviews, and nothing to mend.
             * @enum {string}
             */
            state: "open" | "passed" | "sent_back" | "vetoed" | "unapproved";
            /**
             * Caption
             * @description Why, such as "The check `pytest` failed.".
             */
            caption: string;
            /** Approvals */
            approvals: number;
            /** Approvals Needed */
            approvals_needed: number;
        };
        /** Risk */
        Risk: {
            /**
             * Level
             * @enum {string}
             */
            level: "low" | "medium" | "high";
            /**
             * Reasons
             * @description From the gravest. Empty where no rule applies, and the risk is low.
             * @default []
             */
            reasons: components["schemas"]["RiskReason"][];
        };
        /** RiskReason */
        RiskReason: {
            /**
             * Code
             * @description Such as `dependencies`, `ci`, `policy` or `size`. More may be added.
             */
            code: string;
            /**
             * Level
             * @enum {string}
             */
            level: "low" | "medium" | "high";
            /** Message */
            message: string;
            /**
             * Paths
             * @default []
             */
            paths: string[];
        };
        /** Role */
        Role: {
            /** Id */
            id: string;
            /** Name */
            name: string;
            /**
             * Card
             * @description What the seat is told. The other seats and the organizer see only the name.
             */
            card: string;
        };
        /** RoleList */
        RoleList: {
            /** Items */
            items: components["schemas"]["Role"][];
        };
        /**
         * RoundJudged
         * @description Appends to `judgements`.
         */
        RoundJudged: {
            /**
             * @description discriminator enum property added by openapi-typescript
             * @enum {string}
             */
            type: "round.judged";
            judgement: components["schemas"]["Judgement"];
        };
        /** Run */
        Run: {
            /** Id */
            id: string;
            /** Chat Id */
            chat_id: string;
            /**
             * Mode
             * @enum {string}
             */
            mode: "regular" | "auditable";
            /**
             * Protocol
             * @description Who speaks when: `debate`, `consult`, `resolve`, `direct` or `change`. More may be added.
             * @default debate
             */
            protocol: string;
            /**
             * Leads
             * @description Seats' labels. The first leads, and the next replaces it if it fails. Empty in a debate.
             * @default []
             */
            leads: string[];
            /**
             * About Turn
             * @description In `direct`: the earlier turn on which the seat is asked.
             * @default null
             */
            about_turn: string | null;
            /** Question */
            question: string;
            /**
             * Rounds
             * @description The critique rounds asked for, the reviews of `resolve`, or a task's most revisions.
             */
            rounds: number;
            /**
             * Web Search
             * @default false
             */
            web_search: boolean;
            /**
             * Attachments
             * @default []
             */
            attachments: components["schemas"]["Attachment"][];
            /**
             * Oversized
             * @description The IDs of those that are too large for the window. Seats search and read them in parts.
             * @default []
             */
            oversized: string[];
            /**
             * @description The one snapshot that all its seats read. In a change, that of the base commit.
             * @default null
             */
            project: components["schemas"]["Snapshot"] | null;
            /** @default null */
            change: components["schemas"]["Change"] | null;
            /**
             * @description As it was when the run began. `seats` and `rounds` say what was used in the end.
             * @default null
             */
            template: components["schemas"]["Template"] | null;
            /**
             * Pause
             * @description Whether it waits after each round, the last one too.
             * @default false
             */
            pause: boolean;
            /**
             * Until Settled
             * @default false
             */
            until_settled: boolean;
            /**
             * May Ask
             * @default false
             */
            may_ask: boolean;
            /**
             * Max Cost Usd
             * @default null
             */
            max_cost_usd: number | null;
            /**
             * Prior Art
             * @description Earlier decisions that the council was shown, as they stood.
             * @default []
             */
            prior_art: components["schemas"]["Decision"][];
            /**
             * Origin
             * @description Where it was started from, as its client said. Null in a run from before that was kept.
             * @default null
             */
            origin: ("web" | "cli" | "mcp" | "api") | null;
            /**
             * Status
             * @default queued
             * @enum {string}
             */
            status: "queued" | "running" | "waiting" | "completed" | "stopped" | "failed";
            /**
             * Queue Position
             * @description From 1, while the run waits for a free place on a busy server.
             * @default null
             */
            queue_position: number | null;
            /**
             * Stages
             * @description In order, with those still to come.
             * @default []
             */
            stages: components["schemas"]["Stage"][];
            /**
             * @description While the run is `waiting`.
             * @default null
             */
            gate: components["schemas"]["Gate"] | null;
            /**
             * Retries
             * @description How often it has been retried.
             * @default 0
             */
            retries: number;
            /**
             * Created At
             * Format: date-time
             */
            created_at: string;
            /**
             * Finished At
             * @default null
             */
            finished_at: string | null;
            /**
             * Seats
             * @description In label order.
             */
            seats: components["schemas"]["Seat"][];
            /**
             * Turns
             * @description In ID order.
             * @default []
             */
            turns: components["schemas"]["Turn"][];
            /**
             * Sources
             * @description Those that a turn or the result cites, in ID order.
             * @default []
             */
            sources: components["schemas"]["CitedSource"][];
            /**
             * @default {
             *       "files": {},
             *       "code": {},
             *       "last": 0,
             *       "after_answers": false,
             *       "after_reading": false
             *     }
             */
            source_numbers: components["schemas"]["SourceNumbers"];
            /**
             * Steering
             * @description One for each gate that has been passed.
             * @default []
             */
            steering: components["schemas"]["Steering"][];
            /**
             * Inquiries
             * @default []
             */
            inquiries: components["schemas"]["Inquiry"][];
            /**
             * Judgements
             * @default []
             */
            judgements: components["schemas"]["Judgement"][];
            /**
             * Skipped
             * @description The keys of the steps that `max_cost_usd` left no room for.
             * @default []
             */
            skipped: string[];
            /**
             * Organizer
             * @description The model that wrote, or is writing, the result. Null until the rounds are over.
             * @default null
             */
            organizer: string | null;
            /**
             * Checker
             * @description The model that checked, or is checking, the brief's support. Null if none was asked.
             * @default null
             */
            checker: string | null;
            /**
             * Conclusion Draft
             * @description The conclusion while it streams, or what had arrived when it was interrupted.
             * @default
             */
            conclusion_draft: string;
            /**
             * Conclusion
             * @description Markdown, in Regular mode, and of `direct` in either mode.
             * @default null
             */
            conclusion: string | null;
            /**
             * Result Turn
             * @description The turn whose text the conclusion begins with. Then no organizer wrote it.
             * @default null
             */
            result_turn: string | null;
            /**
             * Open Objections
             * @description Those that the lead has not met. A conclusion also lists them, after that turn's text.
             * @default []
             */
            open_objections: components["schemas"]["Quote"][];
            /** @default null */
            brief: components["schemas"]["Brief"] | null;
            /**
             * Result Sha256
             * @description Of the conclusion or the brief, as canonical JSON. A decision is bound to it.
             * @default null
             */
            result_sha256: string | null;
            /** @default null */
            error: components["schemas"]["Failure"] | null;
            /**
             * Retryable
             * @description Whether the run has ended with enough turns and no result.
             * @default false
             */
            retryable: boolean;
            /**
             * Notices
             * @default []
             */
            notices: components["schemas"]["Notice"][];
            /**
             * Calls
             * @default []
             */
            calls: components["schemas"]["CallRecord"][];
            /**
             * @default {
             *       "hits": 0,
             *       "prompt_tokens": 0,
             *       "completion_tokens": 0,
             *       "cost_usd": null
             *     }
             */
            usage: components["schemas"]["Usage"];
        };
        /**
         * RunContinued
         * @description Sets the status to `running`, appends to `steering`, and clears `gate`.
         */
        RunContinued: {
            /**
             * @description discriminator enum property added by openapi-typescript
             * @enum {string}
             */
            type: "run.continued";
            steering: components["schemas"]["Steering"];
        };
        /**
         * RunFinished
         * @description Sets the run's fields of the same names, and clears `gate`. Only a retry can follow.
         */
        RunFinished: {
            /**
             * @description discriminator enum property added by openapi-typescript
             * @enum {string}
             */
            type: "run.finished";
            /**
             * Status
             * @enum {string}
             */
            status: "completed" | "stopped" | "failed";
            /**
             * Finished At
             * Format: date-time
             */
            finished_at: string;
            /** @default null */
            error: components["schemas"]["Failure"] | null;
            /**
             * Retryable
             * @default false
             */
            retryable: boolean;
            /**
             * Conclusion Draft
             * @default
             */
            conclusion_draft: string;
        };
        /** RunPage */
        RunPage: {
            /**
             * Items
             * @description Oldest first.
             */
            items: components["schemas"]["Run"][];
            /**
             * Earlier Runs
             * @description How many of the chat's runs come before these.
             */
            earlier_runs: number;
        };
        /**
         * RunQueued
         * @description Sets the status to `queued`, and `queue_position`, which the other `run.` events clear.
         */
        RunQueued: {
            /**
             * @description discriminator enum property added by openapi-typescript
             * @enum {string}
             */
            type: "run.queued";
            /** Position */
            position: number;
        };
        /**
         * RunResumed
         * @description Sets the status to `running`, and clears `error`, `finished_at` and `retryable`.
         *
         *     If the run was `retryable`, this is a retry, and `retries` goes up by one.
         */
        RunResumed: {
            /**
             * @description discriminator enum property added by openapi-typescript
             * @enum {string}
             */
            type: "run.resumed";
        };
        /**
         * RunStarted
         * @description Sets the status to `running`.
         */
        RunStarted: {
            /**
             * @description discriminator enum property added by openapi-typescript
             * @enum {string}
             */
            type: "run.started";
        };
        /**
         * RunWaiting
         * @description Sets `gate`, and the status to `waiting`. Nothing follows until a Continue or a Stop.
         */
        RunWaiting: {
            /**
             * @description discriminator enum property added by openapi-typescript
             * @enum {string}
             */
            type: "run.waiting";
            /** After Round */
            after_round: number;
            /** @default null */
            gate: components["schemas"]["Gate"] | null;
        };
        /**
         * Search
         * @description One use of a tool.
         */
        Search: {
            /**
             * Tool
             * @description Or `read_page`, `calculate`, `list_files`, `read_file` or `search_files`. More may be added.
             *
             *         `inline_files` holds what was chosen for a seat that has no tools, and `agent` is a coding
             *         agent's use of a tool of its own, which has no results.
             * @default internet_search
             */
            tool: string;
            /**
             * Query
             * @description The search's words, the page's address, the expressions, or what was read.
             */
            query: string;
            /**
             * Status
             * @default searching
             * @enum {string}
             */
            status: "searching" | "completed" | "failed";
            /**
             * Sources
             * @description The results from the web.
             * @default []
             */
            sources: components["schemas"]["Source"][];
            /**
             * Local Sources
             * @description The results that have no address, such as a calculation.
             * @default []
             */
            local_sources: components["schemas"]["Source"][];
            /**
             * Withheld
             * @description In a share or a bundle: whether its query and results are left out, being private.
             * @default false
             */
            withheld: boolean;
            /**
             * Error
             * @default null
             */
            error: string | null;
        };
        /** Seat */
        Seat: {
            /** Label */
            label: string;
            /** Model */
            model: string;
            /**
             * @description As it was when the run began.
             * @default null
             */
            role: components["schemas"]["Role"] | null;
        };
        /**
         * SentMessage
         * @description Where they were sent, it also has tool calls, a tool call's ID, and hashes of `images`.
         */
        SentMessage: {
            /** Role */
            role: string;
            /** Content */
            content: string;
        } & {
            [key: string]: unknown;
        };
        /** Share */
        Share: {
            /** Token */
            token: string;
            /** Url */
            url: string;
            /**
             * Shared At
             * Format: date-time
             */
            shared_at: string;
            /**
             * Includes Files
             * @default false
             */
            includes_files: boolean;
            /**
             * Outdated
             * @description Whether the chat has moved on since its snapshot.
             */
            outdated: boolean;
        };
        /** SharedChat */
        SharedChat: {
            /** Title */
            title: string;
            /**
             * Mode
             * @enum {string}
             */
            mode: "regular" | "auditable";
            /**
             * Shared At
             * Format: date-time
             */
            shared_at: string;
            /**
             * Includes Files
             * @description Whether the cited passages of attached files have their text.
             *
             *         Without it, each `diff` and `log` of a change is empty too.
             * @default false
             */
            includes_files: boolean;
            /**
             * Runs
             * @description The runs that had ended, without their real IDs, reasoning, calls, costs or error details.
             */
            runs: components["schemas"]["Run"][];
        };
        /** Sharing */
        Sharing: {
            share: components["schemas"]["Share"] | null;
            /** @description Exactly what sharing or updating would make public now. */
            preview: components["schemas"]["SharedChat"];
            /**
             * Preview Digest
             * @description Pass it when sharing, to be refused if the chat has changed since this preview.
             */
            preview_digest: string;
        };
        /** SignIn */
        SignIn: {
            /**
             * Url
             * @description Send the browser here. It comes back to `/signin/callback` with `code` and `state`.
             */
            url: string;
            /**
             * Attempt
             * @description Keep it in this tab until then. It ties the sign-in to the browser that began it.
             */
            attempt: string;
        };
        /** SignInCode */
        SignInCode: {
            /**
             * Code
             * @description What follows `#code=` in a one-time sign-in link.
             */
            code: string;
        };
        /** SignInReturn */
        SignInReturn: {
            /** Attempt */
            attempt: string;
            /** State */
            state: string;
            /** Code */
            code: string;
            /**
             * Iss
             * @description The callback's `iss` parameter, if it has one.
             * @default null
             */
            iss?: string | null;
        };
        /** SignInToken */
        SignInToken: {
            /**
             * Token
             * @description An API token, or another login.
             */
            token: string;
            /**
             * Remembered
             * @description Whether a browser had stored the token, and nobody has just given it. It is then refused if
             *         the account has signed out everywhere since the token was made.
             * @default false
             */
            remembered?: boolean;
        };
        /** Slice */
        Slice: {
            /** Start */
            start: number;
            /** End */
            end: number;
        };
        /**
         * Snapshot
         * @description A project as it stood at one moment: fixed, filtered and hashed.
         */
        Snapshot: {
            /**
             * Sha256
             * @description Of its paths, their text and its diff.
             */
            sha256: string;
            /** Name */
            name: string;
            /**
             * Project Id
             * @description Of the server's folder, which is read again for each question. Null for an upload.
             * @default null
             */
            project_id: string | null;
            /** Files */
            files: number;
            /** Size Bytes */
            size_bytes: number;
            /**
             * Left Out
             * @description How many files and folders. Its report names them.
             * @default 0
             */
            left_out: number;
            /**
             * Masked
             * @description How many keys were masked in the files that it has.
             * @default 0
             */
            masked: number;
            /** @default null */
            diff: components["schemas"]["Diff"] | null;
            /**
             * Created At
             * Format: date-time
             */
            created_at: string;
        };
        /**
         * SnapshotReport
         * @description For the chat's owner alone.
         */
        SnapshotReport: {
            /**
             * Sha256
             * @description Of its paths, their text and its diff.
             */
            sha256: string;
            /** Name */
            name: string;
            /**
             * Project Id
             * @description Of the server's folder, which is read again for each question. Null for an upload.
             * @default null
             */
            project_id: string | null;
            /** Files */
            files: number;
            /** Size Bytes */
            size_bytes: number;
            /**
             * Left Out
             * @description How many files and folders. Its report names them.
             * @default 0
             */
            left_out: number;
            /**
             * Masked
             * @description How many keys were masked in the files that it has.
             * @default 0
             */
            masked: number;
            /** @default null */
            diff: components["schemas"]["Diff"] | null;
            /**
             * Created At
             * Format: date-time
             */
            created_at: string;
            /**
             * Left Out Paths
             * @description At most 1,000, among them some for each reason that applies.
             */
            left_out_paths: components["schemas"]["LeftOut"][];
            /**
             * Masked Files
             * @description At most 1,000.
             */
            masked_files: components["schemas"]["MaskedFile"][];
        };
        /**
         * Source
         * @description What a tool returned. Nobody has checked its text.
         */
        Source: {
            /**
             * Id
             * @description The ID by which it is cited, such as `S3`. Empty in a run from before sources had IDs.
             * @default
             */
            id: string;
            /**
             * Kind
             * @default web
             * @enum {string}
             */
            kind: "file" | "web" | "code" | "calculation";
            /** Title */
            title: string;
            /**
             * Url
             * @description Always http or https in `sources`, and empty in `local_sources`.
             */
            url: string;
            /**
             * Published
             * @default null
             */
            published: string | null;
            /**
             * Path
             * @description Of the file that was read or searched, as the tools name it.
             * @default null
             */
            path: string | null;
            /** Content */
            content: string;
            /**
             * Lines
             * @description With a `path`: the number in that file of each line of `content`.
             * @default []
             */
            lines: number[];
            /**
             * Cut Off
             * @description Whether there was more than the seat had room to read.
             * @default false
             */
            cut_off: boolean;
        };
        /**
         * SourceNumbers
         * @description The IDs that had been given out when a run began.
         */
        SourceNumbers: {
            /**
             * Files
             * @description The source's ID by the attachment's, for each file that the seats are shown.
             * @default {}
             */
            files: {
                [key: string]: string;
            };
            /**
             * Code
             * @description The same for the files of the diff, by a key that holds their SHA-256 and path.
             * @default {}
             */
            code: {
                [key: string]: string;
            };
            /**
             * Last
             * @description The highest number in the chat so far.
             * @default 0
             */
            last: number;
            /**
             * After Answers
             * @description Whether the person has answered the seats' questions in an earlier run of the chat.
             * @default false
             */
            after_answers: boolean;
            /**
             * After Reading
             * @description Whether the seats of this run or an earlier one had files to read with tools.
             * @default false
             */
            after_reading: boolean;
        };
        /** SourcePassage */
        SourcePassage: {
            /**
             * Id
             * @description Such as `S2.14`.
             */
            id: string;
            /**
             * Locator
             * @description Where to look in the source, such as "page 3", "row 7" or a heading. It may be empty.
             */
            locator: string;
            /**
             * Text
             * @description Plain text, as it stands in the source. A table's row comes after its header's line.
             */
            text: string;
            /**
             * Cells
             * @description For a table's row: each column's name and value.
             * @default []
             */
            cells: [
                string,
                string
            ][];
            /**
             * Warning
             * @description Why its page may have been misread.
             * @default
             */
            warning: string;
        };
        /**
         * SourcesCited
         * @description Adds these to `sources`, or their passages to a source that is there. Both stay in ID order.
         *
         *     It comes before the turn or the result that cites them.
         */
        SourcesCited: {
            /**
             * @description discriminator enum property added by openapi-typescript
             * @enum {string}
             */
            type: "sources.cited";
            /** Sources */
            sources: components["schemas"]["CitedSource"][];
        };
        /**
         * SourcesNumbered
         * @description Sets `source_numbers`.
         */
        SourcesNumbered: {
            /**
             * @description discriminator enum property added by openapi-typescript
             * @enum {string}
             */
            type: "sources.numbered";
            numbers: components["schemas"]["SourceNumbers"];
        };
        /**
         * Stage
         * @description A part of the run's course: the seats' questions, a round, the result or its check.
         */
        Stage: {
            /** Key */
            key: string;
            /**
             * Name
             * @description For a row of stages, such as "Critique 1".
             */
            name: string;
            /**
             * Title
             * @description For a heading, such as "Critique round 1".
             */
            title: string;
            /**
             * Caption
             * @description For a line of progress, such as "Critique round 1 of 2".
             */
            caption: string;
            /**
             * Label
             * @description For the margin of a map, such as "Round 1".
             */
            label: string;
            /**
             * Round
             * @description The turns of this round belong to it. Null for the `questions`, `result` and `check`.
             * @default null
             */
            round: number | null;
            /**
             * State
             * @enum {string}
             */
            state: "pending" | "active" | "waiting" | "done" | "incomplete" | "failed" | "stopped" | "skipped";
        };
        /**
         * StagesChanged
         * @description Replaces `stages`.
         */
        StagesChanged: {
            /**
             * @description discriminator enum property added by openapi-typescript
             * @enum {string}
             */
            type: "stages.changed";
            /** Stages */
            stages: components["schemas"]["Stage"][];
        };
        /**
         * Standing
         * @description Where one seat stood on one claim. On a disagreement, `for` is the side named first.
         */
        Standing: {
            /** Seat */
            seat: string;
            /**
             * First
             * @description In round zero, before it had seen the others.
             * @enum {string}
             */
            first: "for" | "against" | "silent" | "unknown";
            /**
             * Last
             * @description When the debate ended. `withdrew` means that it held the claim and gave it up.
             * @enum {string}
             */
            last: "for" | "against" | "withdrew" | "silent" | "unknown";
            /**
             * Passage Ids
             * @description The seat's own passages that show it, in order.
             */
            passage_ids: string[];
        };
        /**
         * Steering
         * @description How the person had the run go on at a gate.
         */
        Steering: {
            /**
             * Gate
             * @description The gate's key.
             * @default
             */
            gate: string;
            /**
             * Outcome
             * @description At a `plan` or a `patch` gate.
             * @default null
             */
            outcome: ("accept" | "reject" | "modify") | null;
            /**
             * Sha256
             * @description Of the plan or the revision that the outcome is about.
             * @default null
             */
            sha256: string | null;
            /** After Round */
            after_round: number;
            /**
             * To Result
             * @description Whether they skipped the remaining rounds.
             */
            to_result: boolean;
            /**
             * Note
             * @description Read by every later turn and the organizer. Empty if they gave none.
             */
            note: string;
            /**
             * Answers
             * @description At a `question` gate: each question, with what the person said. They become a source.
             * @default []
             */
            answers: components["schemas"]["Answer"][];
            /**
             * Author
             * @description Their email, or "a guest". In what is made public, "the owner".
             */
            author: string;
            /**
             * Created At
             * Format: date-time
             */
            created_at: string;
        };
        /**
         * StepsSkipped
         * @description Appends `keys` to `skipped`.
         */
        StepsSkipped: {
            /**
             * @description discriminator enum property added by openapi-typescript
             * @enum {string}
             */
            type: "steps.skipped";
            /** Keys */
            keys: string[];
        };
        /**
         * Tally
         * @description Where each seat stood on the question itself.
         */
        Tally: {
            /**
             * Answers
             * @description The checker's short names for the answers that the seats gave.
             */
            answers: string[];
            /** Seats */
            seats: components["schemas"]["TallySeat"][];
            /**
             * Line
             * @description Such as "Alone: 2 buy, 1 build. At the end: 3 buy; C moved because of T5.3.".
             */
            line: string;
        };
        /** TallySeat */
        TallySeat: {
            /** Seat */
            seat: string;
            /**
             * First
             * @description One of the tally's `answers`. Null where the record does not show it.
             */
            first: string | null;
            /** Last */
            last: string | null;
            /** Passage Ids */
            passage_ids: string[];
            /**
             * Moved By
             * @description If its answer changed: the passages that, by its own word, changed it.
             * @default []
             */
            moved_by: string[];
        };
        /** Task */
        Task: {
            /**
             * Id
             * @description `K1`, `K2`, … in the plan's order. The tasks taken together are `all`.
             */
            id: string;
            /** Title */
            title: string;
            /**
             * Instructions
             * @default
             */
            instructions: string;
            /**
             * Paths
             * @description What it locks and may edit, relative to the repository. Each covers all that is under it.
             */
            paths: string[];
            /**
             * Waits For
             * @description Earlier tasks. It starts from their work.
             * @default []
             */
            waits_for: string[];
            /**
             * Done When
             * @default
             */
            done_when: string;
            /**
             * Implementer
             * @description A seat's label. Null for a patch that was written elsewhere.
             */
            implementer: string | null;
        };
        /** TaskLocks */
        TaskLocks: {
            /** Task Id */
            task_id: string;
            /**
             * State
             * @enum {string}
             */
            state: "waiting" | "held" | "released";
            /**
             * Blocked By
             * @description While it waits: the other tasks' locks that overlap its paths.
             * @default []
             */
            blocked_by: components["schemas"]["Lock"][];
        };
        /** TaskProgress */
        TaskProgress: {
            /** Task Id */
            task_id: string;
            /**
             * State
             * @description `waiting` is for other tasks or for locks. `stopped` is a task that the run ended before.
             * @enum {string}
             */
            state: "pending" | "waiting" | "writing" | "checking" | "reviewing" | "done" | "stopped";
            /**
             * Caption
             * @description The same in words, such as "Waits for K1".
             */
            caption: string;
            /**
             * Revision Id
             * @description Its latest.
             * @default null
             */
            revision_id: string | null;
        };
        /** Template */
        Template: {
            /** Id */
            id: string;
            /** Name */
            name: string;
            /** Description */
            description: string;
            /**
             * Roles
             * @description Role IDs, one for each seat.
             */
            roles: string[];
            /** Rounds */
            rounds: number;
            /**
             * Protocol
             * @default debate
             */
            protocol: string;
            /**
             * Focus
             * @description What the organizer is told to bring out.
             */
            focus: string;
        };
        /** TemplateList */
        TemplateList: {
            /** Items */
            items: components["schemas"]["Template"][];
        };
        /**
         * Trace
         * @description One call, exactly as it was sent and answered.
         */
        Trace: {
            call: components["schemas"]["CallRecord"];
            /** Messages */
            messages: components["schemas"]["SentMessage"][];
            /**
             * Prompt Sha256
             * @description Of `messages`, as canonical JSON (RFC 8785).
             */
            prompt_sha256: string;
            /**
             * Reply
             * @description As it arrived, with any JSON or `<think>` block still in it.
             */
            reply: string;
            /**
             * Reasoning
             * @description What the provider sent apart from the reply.
             */
            reasoning: string;
            /**
             * Tool Calls
             * @description The calls that the reply made, as JSON. Empty if it made none.
             * @default
             */
            tool_calls: string;
            /**
             * Raw Output
             * @description All that a coding agent's program wrote, or its beginning and end.
             * @default
             */
            raw_output: string;
            /** Finish Reason */
            finish_reason: string | null;
        };
        /** Turn */
        Turn: {
            /** Id */
            id: string;
            /**
             * Step
             * @description The key of the step that it carries out.
             * @default
             */
            step: string;
            /** Round */
            round: number;
            /** Seat */
            seat: string;
            /**
             * Model
             * @description The model that was asked.
             */
            model: string;
            /** Provider */
            provider: string;
            /**
             * Answered By
             * @description The model that answered, as the provider reported it.
             * @default null
             */
            answered_by: string | null;
            /**
             * Status
             * @default streaming
             * @enum {string}
             */
            status: "streaming" | "completed" | "refrained" | "failed" | "stopped";
            /**
             * Text
             * @description Markdown. A failed or stopped turn keeps what had arrived.
             * @default
             */
            text: string;
            /**
             * Reasoning
             * @description The model's thinking. No other model reads it, and it cannot be cited.
             * @default
             */
            reasoning: string;
            /**
             * Cut Off
             * @description Whether the reply ran into its length limit.
             * @default false
             */
            cut_off: boolean;
            /**
             * Adjustments
             * @default []
             */
            adjustments: components["schemas"]["Adjustment"][];
            /** @default null */
            critique: components["schemas"]["Critique"] | null;
            /**
             * Objects
             * @description In a review of `resolve`: whether the seat objects to the proposal, or else accepts it.
             * @default null
             */
            objects: boolean | null;
            /** @default null */
            error: components["schemas"]["Failure"] | null;
            /**
             * Passages
             * @default []
             */
            passages: components["schemas"]["Passage"][];
            /**
             * Peer Order
             * @description The order in which this seat was shown the other seats, in an Auditable critique.
             * @default []
             */
            peer_order: string[];
            /**
             * Searches
             * @default []
             */
            searches: components["schemas"]["Search"][];
            /**
             * Unsourced Links
             * @description In a run with search: the addresses in `text` that none of its searches had returned.
             * @default []
             */
            unsourced_links: string[];
            /**
             * Sources
             * @description The passages of sources that it cites. Their text is in the run's `sources`.
             * @default []
             */
            sources: string[];
            /**
             * Unknown Sources
             * @description The IDs in `text`, as written, that name nothing which this seat was shown.
             * @default []
             */
            unknown_sources: string[];
        };
        /**
         * TurnDelta
         * @description Appends to a turn's `text`.
         */
        TurnDelta: {
            /**
             * @description discriminator enum property added by openapi-typescript
             * @enum {string}
             */
            type: "turn.delta";
            /** Turn Id */
            turn_id: string;
            /** Text */
            text: string;
        };
        /**
         * TurnFinished
         * @description Replaces the whole turn.
         */
        TurnFinished: {
            /**
             * @description discriminator enum property added by openapi-typescript
             * @enum {string}
             */
            type: "turn.finished";
            /** Turn Id */
            turn_id: string;
            turn: components["schemas"]["Turn"];
        };
        /**
         * TurnReasoning
         * @description Appends to a turn's `reasoning`.
         */
        TurnReasoning: {
            /**
             * @description discriminator enum property added by openapi-typescript
             * @enum {string}
             */
            type: "turn.reasoning";
            /** Turn Id */
            turn_id: string;
            /** Text */
            text: string;
        };
        /**
         * TurnSearch
         * @description Sets the turn's `searches[index]`: once when the search begins, and once when it ends.
         */
        TurnSearch: {
            /**
             * @description discriminator enum property added by openapi-typescript
             * @enum {string}
             */
            type: "turn.search";
            /** Turn Id */
            turn_id: string;
            /** Index */
            index: number;
            search: components["schemas"]["Search"];
        };
        /**
         * TurnStarted
         * @description Adds the turn, or replaces it with one that has no text: streamed text can be taken back.
         */
        TurnStarted: {
            /**
             * @description discriminator enum property added by openapi-typescript
             * @enum {string}
             */
            type: "turn.started";
            /** Turn Id */
            turn_id: string;
            turn: components["schemas"]["Turn"];
        };
        /** Usage */
        Usage: {
            /**
             * Hits
             * @default 0
             */
            hits: number;
            /**
             * Prompt Tokens
             * @default 0
             */
            prompt_tokens: number;
            /**
             * Completion Tokens
             * @default 0
             */
            completion_tokens: number;
            /**
             * Cost Usd
             * @description Null when a call that used tokens has no known price.
             * @default null
             */
            cost_usd: number | null;
        };
        /** UsageReport */
        UsageReport: {
            /**
             * First Day
             * Format: date
             */
            first_day: string;
            /**
             * Last Day
             * Format: date
             */
            last_day: string;
            /**
             * Items
             * @description By day, then by model. A day without calls has none.
             */
            items: components["schemas"]["DailyUsage"][];
        };
        /** User */
        User: {
            /** Id */
            id: string;
            /**
             * Email
             * @description For display. It is empty if the provider gave none.
             */
            email: string;
        };
        /**
         * Verdict
         * @description What the checker said of one claim.
         */
        Verdict: {
            /**
             * Item
             * @description The claim's place, from 1, among those that passed the validator.
             */
            item: number;
            /**
             * Verdict
             * @enum {string}
             */
            verdict: "supported" | "partial" | "unsupported";
            /** Reason */
            reason: string;
            /**
             * Conflicts With
             * @description The passages of sources that contradict it.
             * @default []
             */
            conflicts_with: string[];
        };
        /** Voice */
        Voice: {
            /** Seat */
            seat: string;
            /**
             * Passage Ids
             * @description The seat's own passages that show it.
             */
            passage_ids: string[];
        };
        /**
         * Voices
         * @description `standing` in the form that earlier clients read. A list has a seat once.
         *
         *     Rules 1 derived these lists from the citations alone; see docs/audit.md.
         */
        Voices: {
            /**
             * Alone
             * @description For it in round zero, before they had seen each other.
             */
            alone: components["schemas"]["Voice"][];
            /**
             * After Debate
             * @description For it at last, and known not to be at first.
             */
            after_debate: components["schemas"]["Voice"][];
            /**
             * Challenged
             * @description Against it at last.
             */
            challenged: components["schemas"]["Voice"][];
            /**
             * Changed Mind
             * @description Held it, and gave it up.
             */
            changed_mind: components["schemas"]["Voice"][];
        };
        Event: components["schemas"]["RunQueued"] | components["schemas"]["RunStarted"] | components["schemas"]["RunResumed"] | components["schemas"]["RunWaiting"] | components["schemas"]["RunContinued"] | components["schemas"]["StagesChanged"] | components["schemas"]["SourcesNumbered"] | components["schemas"]["SourcesCited"] | components["schemas"]["TurnStarted"] | components["schemas"]["TurnDelta"] | components["schemas"]["TurnReasoning"] | components["schemas"]["TurnSearch"] | components["schemas"]["TurnFinished"] | components["schemas"]["InquiryFinished"] | components["schemas"]["RoundJudged"] | components["schemas"]["StepsSkipped"] | components["schemas"]["PlanProposed"] | components["schemas"]["LocksChanged"] | components["schemas"]["RevisionMade"] | components["schemas"]["CheckFinished"] | components["schemas"]["ReviewFinished"] | components["schemas"]["BaseMoved"] | components["schemas"]["CommitChanged"] | components["schemas"]["ProgressChanged"] | components["schemas"]["CallFinished"] | components["schemas"]["NoticeAdded"] | components["schemas"]["ResultStarted"] | components["schemas"]["ResultDelta"] | components["schemas"]["CheckStarted"] | components["schemas"]["ResultFinished"] | components["schemas"]["RunFinished"];
        ServerSentEvent: {
            id: string;
            event: string;
            data: string;
        };
    };
    responses: never;
    parameters: never;
    requestBodies: never;
    headers: never;
    pathItems: never;
}
export type $defs = Record<string, never>;
export interface operations {
    list_models: {
        parameters: {
            query?: {
                download?: boolean;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Request fulfilled, document follows */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ModelList"];
                };
            };
            /** @description A problem document. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    get_me: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Request fulfilled, document follows */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Me"];
                };
            };
            /** @description A problem document. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    delete_account: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Request fulfilled, nothing follows */
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            /** @description A problem document. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    begin_sign_in: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["NewSignIn"];
            };
        };
        responses: {
            /** @description Request fulfilled, document follows */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["SignIn"];
                };
            };
            /** @description A problem document. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    finish_sign_in: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["SignInReturn"];
            };
        };
        responses: {
            /** @description Request fulfilled, document follows */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Login"];
                };
            };
            /** @description A problem document. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    sign_in_with_link: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["SignInCode"];
            };
        };
        responses: {
            /** @description Request fulfilled, document follows */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Login"];
                };
            };
            /** @description A problem document. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    sign_in_with_token: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["SignInToken"];
            };
        };
        responses: {
            /** @description Request fulfilled, document follows */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Login"];
                };
            };
            /** @description A problem document. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    log_out: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Request fulfilled, nothing follows */
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            /** @description A problem document. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    log_out_everywhere: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Request fulfilled, nothing follows */
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            /** @description A problem document. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    list_api_tokens: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Request fulfilled, document follows */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ApiTokenList"];
                };
            };
            /** @description A problem document. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    create_api_token: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["NewApiToken"];
            };
        };
        responses: {
            /** @description Document created, URL follows */
            201: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["IssuedApiToken"];
                };
            };
            /** @description A problem document. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    revoke_api_token: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                token_id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Request fulfilled, nothing follows */
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            /** @description A problem document. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    list_chats: {
        parameters: {
            query?: {
                q?: string;
                tag?: string[] | null;
                mode?: "regular" | "auditable" | null;
                protocol?: string | null;
                project?: string | null;
                state?: "waiting" | "running" | "completed" | "stopped" | "failed";
                decision?: "any" | "none" | "accept" | "reject" | "modify" | null;
                waiting_first?: boolean;
                cursor?: string;
                limit?: number;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Request fulfilled, document follows */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ChatPage"];
                };
            };
            /** @description A problem document. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    create_chat: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["NewChat"];
            };
        };
        responses: {
            /** @description Document created, URL follows */
            201: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Chat"];
                };
            };
            /** @description A problem document. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    get_chat_filters: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Request fulfilled, document follows */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ChatFilters"];
                };
            };
            /** @description A problem document. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    get_chat: {
        parameters: {
            query?: {
                /** @description Give only this many last runs. */
                latest?: number | null;
            };
            header?: never;
            path: {
                chat_id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Request fulfilled, document follows */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Chat"];
                };
            };
            /** @description A problem document. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    delete_chat: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                chat_id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Request fulfilled, nothing follows */
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            /** @description A problem document. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    change_chat: {
        parameters: {
            query?: {
                /** @description Give only this many last runs. */
                latest?: number | null;
            };
            header?: never;
            path: {
                chat_id: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["ChatChanges"];
            };
        };
        responses: {
            /** @description Request fulfilled, document follows */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Chat"];
                };
            };
            /** @description A problem document. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    list_runs: {
        parameters: {
            query?: {
                before?: string | null;
                limit?: number;
            };
            header?: never;
            path: {
                chat_id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Request fulfilled, document follows */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["RunPage"];
                };
            };
            /** @description A problem document. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    start_run: {
        parameters: {
            query?: never;
            header?: {
                "Idempotency-Key"?: string;
            };
            path: {
                chat_id: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["NewRun"];
            };
        };
        responses: {
            /** @description Request accepted, processing continues off-line */
            202: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Run"];
                };
            };
            /** @description A problem document. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    claim_chat: {
        parameters: {
            query?: {
                /** @description Give only this many last runs. */
                latest?: number | null;
            };
            header?: never;
            path: {
                chat_id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Request fulfilled, document follows */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Chat"];
                };
            };
            /** @description A problem document. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    estimate_run: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["NewEstimate"];
            };
        };
        responses: {
            /** @description Request fulfilled, document follows */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Estimate"];
                };
            };
            /** @description A problem document. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    get_run: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                run_id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Request fulfilled, document follows */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Run"];
                };
            };
            /** @description A problem document. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    stop_run: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                run_id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Request fulfilled, document follows */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Run"];
                };
            };
            /** @description A problem document. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    continue_run: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                run_id: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["NewSteering"];
            };
        };
        responses: {
            /** @description Request accepted, processing continues off-line */
            202: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Run"];
                };
            };
            /** @description A problem document. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    answer_gate: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                run_id: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["GateAnswer"];
            };
        };
        responses: {
            /** @description Request accepted, processing continues off-line */
            202: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Run"];
                };
            };
            /** @description A problem document. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    retry_run: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                run_id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Request accepted, processing continues off-line */
            202: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Run"];
                };
            };
            /** @description A problem document. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    follow_run: {
        parameters: {
            query?: never;
            header?: {
                "Last-Event-ID"?: string;
            };
            path: {
                run_id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description One event after another. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "text/event-stream": components["schemas"]["ServerSentEvent"];
                };
            };
            /** @description A problem document. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    get_trace: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                run_id: string;
                index: number;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Request fulfilled, document follows */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Trace"];
                };
            };
            /** @description A problem document. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    get_bundle: {
        parameters: {
            query?: {
                prompts?: boolean;
                include_files?: boolean;
            };
            header?: never;
            path: {
                run_id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description The signed bundle. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Bundle"];
                };
            };
            /** @description A problem document. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    upload_attachment: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                chat_id: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "multipart/form-data": {
                    /** Format: binary */
                    file: string;
                };
            };
        };
        responses: {
            /** @description Document created, URL follows */
            201: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["AttachmentText"];
                };
            };
            /** @description A problem document. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    get_attachment: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                chat_id: string;
                attachment_id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Request fulfilled, document follows */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["AttachmentText"];
                };
            };
            /** @description A problem document. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    remove_attachment: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                chat_id: string;
                attachment_id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Request fulfilled, nothing follows */
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            /** @description A problem document. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    get_attached_image: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                chat_id: string;
                attachment_id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Request fulfilled, document follows */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "image/*": string;
                };
            };
            /** @description A problem document. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    get_attached_picture: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                chat_id: string;
                attachment_id: string;
                number: number;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Request fulfilled, document follows */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "image/*": string;
                };
            };
            /** @description A problem document. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    list_projects: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Request fulfilled, document follows */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ProjectList"];
                };
            };
            /** @description A problem document. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    upload_project: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                chat_id: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "multipart/form-data": {
                    /** Format: binary */
                    file: string;
                };
            };
        };
        responses: {
            /** @description Request fulfilled, document follows */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Snapshot"];
                };
            };
            /** @description A problem document. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    choose_project: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                chat_id: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["NewSnapshot"];
            };
        };
        responses: {
            /** @description Document created, URL follows */
            201: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Snapshot"];
                };
            };
            /** @description A problem document. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    remove_project: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                chat_id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Request fulfilled, nothing follows */
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            /** @description A problem document. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    get_snapshot: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                chat_id: string;
                sha256: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Request fulfilled, document follows */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["SnapshotReport"];
                };
            };
            /** @description A problem document. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    get_lines: {
        parameters: {
            query: {
                path: string;
                start?: number;
                end?: number | null;
            };
            header?: never;
            path: {
                chat_id: string;
                sha256: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Request fulfilled, document follows */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Excerpt"];
                };
            };
            /** @description A problem document. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    list_locks: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                project_id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Request fulfilled, document follows */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["LockList"];
                };
            };
            /** @description A problem document. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    get_new_context: {
        parameters: {
            query?: {
                model?: string[] | null;
                rounds?: number | null;
                web_search?: boolean;
                attachment_id?: string[] | null;
                mode?: "regular" | "auditable";
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Request fulfilled, document follows */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Context"];
                };
            };
            /** @description A problem document. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    get_context: {
        parameters: {
            query?: {
                model?: string[] | null;
                rounds?: number | null;
                web_search?: boolean;
                attachment_id?: string[] | null;
            };
            header?: never;
            path: {
                chat_id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Request fulfilled, document follows */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Context"];
                };
            };
            /** @description A problem document. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    compact_chat: {
        parameters: {
            query?: {
                model?: string[] | null;
                rounds?: number | null;
                web_search?: boolean;
                attachment_id?: string[] | null;
            };
            header?: never;
            path: {
                chat_id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Request fulfilled, document follows */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Context"];
                };
            };
            /** @description A problem document. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    stop_compaction: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                chat_id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Request fulfilled, nothing follows */
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            /** @description A problem document. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    get_sharing: {
        parameters: {
            query?: {
                include_files?: boolean;
            };
            header?: never;
            path: {
                chat_id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Request fulfilled, document follows */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Sharing"];
                };
            };
            /** @description A problem document. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    share_chat: {
        parameters: {
            query?: {
                preview_digest?: string;
                include_files?: boolean;
            };
            header?: never;
            path: {
                chat_id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Request fulfilled, document follows */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Share"];
                };
            };
            /** @description A problem document. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    revoke_share: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                chat_id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Request fulfilled, nothing follows */
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            /** @description A problem document. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    get_shared_chat: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                token: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Request fulfilled, document follows */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["SharedChat"];
                };
            };
            /** @description A problem document. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    list_roles: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Request fulfilled, document follows */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["RoleList"];
                };
            };
            /** @description A problem document. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    list_templates: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Request fulfilled, document follows */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["TemplateList"];
                };
            };
            /** @description A problem document. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    list_presets: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Request fulfilled, document follows */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["PresetList"];
                };
            };
            /** @description A problem document. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    save_preset: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["NewPreset"];
            };
        };
        responses: {
            /** @description Document created, URL follows */
            201: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Preset"];
                };
            };
            /** @description A problem document. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    delete_preset: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                preset_id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Request fulfilled, nothing follows */
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            /** @description A problem document. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    list_decisions: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                run_id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Request fulfilled, document follows */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["DecisionList"];
                };
            };
            /** @description A problem document. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    record_decision: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                run_id: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["NewDecision"];
            };
        };
        responses: {
            /** @description Document created, URL follows */
            201: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Decision"];
                };
            };
            /** @description A problem document. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    search_decisions: {
        parameters: {
            query?: {
                q?: string;
                limit?: number;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Request fulfilled, document follows */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["DecisionList"];
                };
            };
            /** @description A problem document. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    find_prior_art: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["PriorArtQuery"];
            };
        };
        responses: {
            /** @description Request fulfilled, document follows */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["DecisionList"];
                };
            };
            /** @description A problem document. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    export_chat: {
        parameters: {
            query?: {
                format?: "md" | "txt" | "json" | "pdf" | "docx";
            };
            header?: never;
            path: {
                chat_id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description The file. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "text/markdown": string;
                    "text/plain": string;
                    "application/json": components["schemas"]["ChatExport"];
                    "application/pdf": string;
                    "application/vnd.openxmlformats-officedocument.wordprocessingml.document": string;
                };
            };
            /** @description A problem document. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    export_memo: {
        parameters: {
            query?: {
                format?: "pdf" | "docx" | "md" | "txt";
            };
            header?: never;
            path: {
                run_id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description The memo. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "text/markdown": string;
                    "text/plain": string;
                    "application/pdf": string;
                    "application/vnd.openxmlformats-officedocument.wordprocessingml.document": string;
                };
            };
            /** @description A problem document. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    export_sarif: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                run_id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description The log. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/sarif+json": {
                        [key: string]: unknown;
                    };
                };
            };
            /** @description A problem document. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    export_patch: {
        parameters: {
            query?: {
                revision?: string | null;
            };
            header?: never;
            path: {
                run_id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description The patch. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "text/x-diff": string;
                };
            };
            /** @description A problem document. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    list_providers: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Request fulfilled, document follows */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ProviderList"];
                };
            };
            /** @description A problem document. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    put_provider: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                name: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["NewProvider"];
            };
        };
        responses: {
            /** @description Request fulfilled, document follows */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Provider"];
                };
            };
            /** @description A problem document. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    delete_provider: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                name: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Request fulfilled, nothing follows */
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            /** @description A problem document. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    begin_key_exchange: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Request fulfilled, document follows */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["KeyExchange"];
                };
            };
            /** @description A problem document. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    finish_key_exchange: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["KeyExchangeReturn"];
            };
        };
        responses: {
            /** @description Request fulfilled, document follows */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Provider"];
                };
            };
            /** @description A problem document. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    get_defaults: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Request fulfilled, document follows */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Defaults"];
                };
            };
            /** @description A problem document. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    change_defaults: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["DefaultsChanges"];
            };
        };
        responses: {
            /** @description Request fulfilled, document follows */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Defaults"];
                };
            };
            /** @description A problem document. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    get_usage: {
        parameters: {
            query?: {
                days?: number;
                everybody?: boolean;
                utc_offset?: number;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Request fulfilled, document follows */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["UsageReport"];
                };
            };
            /** @description A problem document. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    export_account: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description The account's data. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["AccountExport"];
                };
            };
            /** @description A problem document. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
}
