"""The text that every parcel is compressed against: the keys and usual values of results.

This decides stored bytes, and must never change: no parcel can be opened without it. It need not
keep up with the results, since a key that it lacks only costs a few bytes. docs/format.md has it.
"""

DICTIONARY = b"""\
{"name":"","id":null},"least":"","most":"","rules":[""],"premises":[[{"entry":"four_eyes":true,
"winner":"","winner_subject":null,"judge":null,"revocation":null,"state":"standing","changes":null,
"old":null,"new":null,"task":"","outcome":"","feedback":[],"text":"","about":null,"tags":{},
"kind":"values","status":"contested","possible":[],"ruling":null,"opened_at":"","opened_position":
"closed_at":null,"closed_position":null,"sides":[{"words":"","counts":[],"empty_scopes":[""],
"zone":"","superseded","ended","hedged","model-made","outdated","money","number","date","unknown",
"no user was named and there are several, so the profile is that of whoever spoke last, who may not
 be the one asking"{"max_age":null,"min_trust":null,"strict":true,"predicate":"","subject":""}
{"result":{"value":"","cause":null,"reason":null,"answer":{"subject":"","values":[{"value":"",
"preferred":null,"reason":null,"conflicts":[],"superseded":[],"unconfirmed":[],"unattributed":[],
"candidates":[],"searched_for":null,"items":null,"truncated":false,"abstained":false,"unembedded":0,
{"result":{"subject":"","subject_id":null,"predicate":"","status":"supported","values":null,
"preferred":null,"reason":null,"conflicts":null,"superseded":null,"unconfirmed":null,
"unattributed":null,"candidates":null,"valid_at":"","imported":false,"truncated":false,
"erased":false,"receipt":null,"unread":null},"digest":"{"value":"","negated":false,"certain":true,
"preferred":false,"claims":[{"start":null,"end":null,"quote":null,"row":null,"column":null,
"page":null,"scope":null},"origin":"document","trust":50,"retraction":null}],"derivations":[],
"share":null}{"budget":2000,"limit":10,"query":"What did ?","thread":null,"turns":6,"user":null}
{"result":{"query":"When did ?","user":"","thread":"","profile":null,"items":null,"turns":null,
"candidates":null,"truncated":true,"tokens":1,"valid_at":"20Z","known_at":"20Z","position":1,
"imported":false,"prompt_form":2,"erased":false,"receipt":null,"notes":null},"digest":"",
"circumstances":{"vocabulary":""}}"claims":[{"id":"","subject":"","subject_id":null,"predicate":"",
"value":"","value_id":null,"value_type":"entity","negated":false,"modality":"stated",
"valid_from":null,"valid_to":null,"seen_at":"20:00Z","qualifiers":{},"confidence":100,"rule":"",
"citation":{"source":"","row":null,"column":null,"page":null,"scope":null},"origin":"user",
"trust":50,"actor":"","entry":1,"recorded_at":"20Z","imported":false,"state":"current",
"succeeded_by":null,"succeeded_at":null,"retraction":null}],"contested":false,"rivals":[],
"labels":[],"duplicates":[],"title":null,"speaker":null,"thread":null,"time":null,"origin":"agent",
"unread":[{"id":"1:0-1/","predicate":"likes","citation":{"reason":"speaks of a change of ",
"time":"20:00Z","speaker":""}]}"value_type":"text","rule":"built-in.","confidence":80,
"time":1,"omitted":0,"preferences":1,"names":1,"recency":1,"hops":1,"claims":1,"feedback":1,
"trust":50,"score":0,"routes":{},"tokens":1,"imported":false,"discrepancies":[],"unread":[]}
{"number":1,"citation":{"source":"","source_id":"","start":0,"end":1,"quote":"","row":null,
"column":null,"page":null,"scope":null},"claims":[],"contested":false,"rivals":[],"labels":[],
"duplicates":[],"title":null,"speaker":"","thread":"","time":"20:00Z","origin":"user","kind":"fact",
"trust":50,"score":1,"routes":{"words":1,"neighbours":1,"thread":1,"speaker":1},"tokens":1,
""".replace(b"\n", b"")
