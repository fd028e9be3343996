"""Where a batch's stages run: in this process, as Prefect tasks or on Dask. PDF code runs in killable workers."""
