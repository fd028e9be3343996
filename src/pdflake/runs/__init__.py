"""The one run loop, and the pipelines that give it their stages. Nothing here imports Prefect."""
