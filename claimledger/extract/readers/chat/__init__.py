"""Chats and meetings. Each turn is a source, with its speaker and its time.

turns, dialects, parts, times   the JSON of model APIs
chatgpt, slack, telegram        those programs' exports
spoken                          finds the turns in a text: `whatsapp` or `transcripts`
stamps                          a date and time as a phone writes them
posts                           what one person said to others, as a source
"""
